/* Counts where a stream of keys goes under one scheme, before and after a change of nodes. It keeps
 * nothing for a key. */
#pragma once

#include "keys/key_table.h"
#include "placement/owners.h"

typedef enum Side { SIDE_BEFORE, SIDE_AFTER, SIDES } Side;

/* The nodes of both sides. A node's index is its place here. */
typedef struct CensusNode {
    const char *name;
    double weights[SIDES]; /* 0 on a side that lacks it */
} CensusNode;

typedef struct CensusPlan {
    const CensusNode *nodes;
    uint32_t node_count;
    Layout layouts[SIDES];          /* without `spec`, and each numbering its own members from 0 */
    const uint32_t *indexes[SIDES]; /* of those members */
    double total_weights[SIDES];
    size_t side_count;
} CensusPlan;

/* Keys that go from `record.key` to `record.holder`. */
typedef struct Flow {
    Record record;
    uint64_t keys;
} Flow;

enum { CENSUS_MAX_FLOWS = 100000 };

typedef struct Census {
    const CensusPlan *plan;
    Placement *placements[SIDES];
    const uint32_t *indexes[SIDES]; /* of each placement's nodes; NULL if they are the same */
    uint64_t *counts[SIDES];
    uint64_t keys;
    uint64_t moved;
    uint64_t needless; /* between nodes that have the same weight on both sides */
    KeyTable flows;    /* the first CENSUS_MAX_FLOWS that occur */
    uint32_t owners[SIDES][OWNERS_BATCH]; /* of the last batch */
} Census;

/* `spec` is of a scheme by key that has passed layout_check. */
Census *census_open(Memory *memory, const CensusPlan *plan, const PlacementSpec *spec);

/* Up to OWNERS_BATCH keys. Under bounded loads a node's load is the keys that it has so far. */
void census_add(Census *census, const KeyText *keys, size_t count);

/* A node's keys ÷ what its weight calls for; NaN on a side that lacks it. */
double census_load(const Census *census, Side side, uint32_t node);

typedef struct Evenness {
    double imbalance; /* the highest census_load */
    double spread;    /* their standard deviation about 1 */
    double hottest_share;
} Evenness;

Evenness census_evenness(const Census *census, Side side);
