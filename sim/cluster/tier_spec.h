/* A tier as the scenario describes it. */
#pragma once

#include "cluster/calls/calls.h"
#include "engine/delay.h"
#include "placement/placement.h"
#include "schema/changes.h"

enum { TIER_MAX_NODES = 100000 };

typedef struct TierKind TierKind;

/* Every node that is ever in the tier. Those that events add come last. */
typedef struct NodeList {
    const Member *nodes;
    uint32_t count;
    uint32_t initial_count; /* how many are there at the start */
} NodeList;

typedef enum Discipline { DISCIPLINE_FIFO, DISCIPLINE_LIFO } Discipline;

typedef struct Contention {
    double per_request;
} Contention;

typedef struct HotKeysSpec {
    uint64_t top; /* 0 without `hot_keys` */
    uint64_t split;
    uint64_t replicate;
} HotKeysSpec;

/* What must be known about the data that the last tier of a chain holds; see dataset.h. */
typedef struct DataSpec {
    bool tracks_versions; /* it is written to, and a read of it could be stale */
    bool has_stale_ages;
    bool starts_settled; /* some keys start out deleted */
} DataSpec;

typedef struct TierSpec {
    const char *name;
    const TierKind *kind;
    const Value *next_name;
    NodeList node_list;
    PlacementSpec placement;
    Delay service_time;
    Delay write_time;
    uint64_t workers;
    uint64_t queue;
    Discipline discipline;
    bool drop_expired;
    Contention contention;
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
} TierSpec;

/* The settings of every tier, but for `kind`. */
extern const Setting TIER_SETTINGS[];

/* Whether this holds of its settings at any time in the run. */
bool tier_spec_ever(const TierSpec *spec, bool (*holds)(const TierSpec *spec));

/* Whether its services take any time. */
bool tier_spec_takes_time(const TierSpec *spec);

/* The mean time, in seconds, for a read to be served by this tier alone. */
double tier_spec_own_time(const TierSpec *spec);

/* The mean time, in seconds, for a read to be served by this tier and all behind it in turn. */
double tier_spec_read_time(const TierSpec *spec);

/* The index of the node with this name, or else at this position; -1 if there is none. */
int64_t node_list_find(const NodeList *node_list, const char *name);
