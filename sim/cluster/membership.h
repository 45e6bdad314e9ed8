/* Nodes that join and leave a tier, and what that moves. */
#pragma once

#include "cluster/tier.h"
#include "placement/remap.h"

/* One join or leave under a placement by key. */
struct Change {
    Time at;
    Remap keys;
    uint64_t requests; /* that followed it, and were compared with the placement before */
    uint64_t moved_requests;
};

/* What all of a tier's layouts are expected to take in one replication. */
typedef struct TierLayoutCost {
    double bytes; /* at most at once */
    double steps; /* of set-up */
} TierLayoutCost;

TierLayoutCost membership_expected_cost(const TierSpec *spec);

/* Gives the tier its first placement. */
void membership_open(Tier *tier);

/* Places keys on the members that are not ejected, or on all of them if that leaves none. */
void membership_reroute(Tier *tier);

/* A node that leaves finishes the work that it has, and loses its memory. */
void membership_change(Tier *tier, NodeRange nodes, bool join);

/* Counts a request towards the last change. Call only while there is a `tier->outgoing`. */
void membership_compare(Tier *tier, uint64_t key, uint32_t owner);

/* The same at any time, for an entrance that does not send a request to its key's owner. */
static inline void membership_count(Tier *tier, uint64_t key)
{
    if (tier->outgoing)
        membership_compare(tier, key, placement_owner(tier->placement, key));
}
