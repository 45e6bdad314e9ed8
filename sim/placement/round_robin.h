/* Smooth weighted round robin, by earliest deadline first: a member's turns are 1 ÷ its weight
 * apart, so the turns of different members are evenly interleaved. */
#pragma once

#include "placement/placement.h"
#include "placement/tournament.h"

typedef struct RoundRobin {
    const PlacementLayout *layout;
    uint32_t next;
    Tournament *due; /* when each member's next turn is; NULL if their weights are equal */
} RoundRobin;

RoundRobin *round_robin_create(Placement *placement);

/* Returns the index in `members` of the member whose turn it is, and advances the rotation. */
uint32_t round_robin_next(RoundRobin *rotation);
