/* A tier as the scenario describes it. */
#pragma once

#include "call/call_spec.h"
#include "request/dataset.h"
#include "schema/changes.h"
#include "tiers/tier_kind.h"

enum { TIER_MAX_NODES = 100000 };

struct TierSpec {
    const char *name;
    const TierKind *kind;
    const Value *next_name;
    NodeList node_list;
    PlacementSpec placement;
    StationSpec station;
    HotKeysSpec hot_keys;
    Time eject_after;
    CallSpec calls;
    alignas(max_align_t) char options[640]; /* the kind's own settings */

    /* Worked out from the rest of the scenario: */
    const Value *source; /* its map, for locating errors */
    const struct TierSpec *next;
    KeySpace keys; /* what reaches it; see model/demand.h */
    Changes changes;
    uint32_t index;
    DataSpec data;
    uint32_t joins; /* how many times each of these happens */
    uint32_t leaves;
    uint32_t ejections;
    bool gets_recorded_ttls; /* from a trace */
    Time longest_outage;     /* of all its nodes by one event */
};

/* The settings of every tier, but for `kind`. */
extern const Setting TIER_SETTINGS[];

RouterSpec tier_spec_routing(const TierSpec *spec);

/* Whether this holds of its settings at any time in the run. */
bool tier_spec_ever(const TierSpec *spec, bool (*holds)(const TierSpec *spec));

/* Whether its services take any time. */
bool tier_spec_takes_time(const TierSpec *spec);

/* The mean time, in seconds, for a read to be served by this tier alone. */
double tier_spec_own_time(const TierSpec *spec);

/* The mean time, in seconds, for a read to be served by this tier and all behind it in turn. */
double tier_spec_read_time(const TierSpec *spec);

/* Refuses a fan-out that `to` cannot take. `map` is the caller's. */
void fanout_check(Reader *reader, const Value *map, const CallSpec *spec, const TierSpec *to);

/* The index of the node with this name, or else at this position; -1 if there is none. */
int64_t node_list_find(const NodeList *node_list, const char *name);

/* The checks of how a tier routes requests, which need the whole scenario. */
void routing_check(Reader *reader, const TierSpec *tier);
