/* Counts how many of a stream of keys go to each node under one scheme, before and after a change
 * of nodes, for the `place` command. Its memory does not grow with the number of keys. */
#pragma once

#include "keys/key_table.h"
#include "placement/owners.h"

typedef enum CensusSide { SIDE_BEFORE, SIDE_AFTER, SIDES } CensusSide;

/* A node that exists before the change, after it, or both. */
typedef struct CensusNode {
    const char *name;
    double weights[SIDES]; /* 0 on a side that lacks it */
} CensusNode;

typedef struct CensusPlan {
    const CensusNode *nodes;
    uint32_t node_count;
    PlacementLayout layouts[SIDES]; /* without `spec`, and each numbering its own members from 0 */
    const uint32_t *indexes[SIDES]; /* of those members */
    double total_weights[SIDES];
    size_t side_count;
} CensusPlan;

/* The number of keys that move from the node `record.key` to the node `record.holder`. */
typedef struct KeyFlow {
    Record record;
    uint64_t keys;
} KeyFlow;

enum { CENSUS_MAX_FLOWS = 100000 };

typedef struct PlacementCensus {
    const CensusPlan *plan;
    Placement *placements[SIDES];
    const uint32_t *indexes[SIDES]; /* of each placement's nodes; NULL if they are the same */
    uint64_t *counts[SIDES];
    uint64_t keys;
    uint64_t moved;
    uint64_t needless; /* between nodes that have the same weight on both sides */
    KeyTable flows;    /* the first CENSUS_MAX_FLOWS that occur */
    uint32_t owners[SIDES][OWNERS_BATCH]; /* of the last batch */
} PlacementCensus;

/* `spec` must be a scheme that places by key, and must have passed layout_check. */
PlacementCensus *census_open(Memory *memory, const CensusPlan *plan, const PlacementSpec *spec);

/* Counts up to OWNERS_BATCH keys. Under bounded loads, a node's load is its number of keys so
 * far. */
void census_add(PlacementCensus *census, const KeyText *keys, size_t count);

/* Returns a node's keys divided by its fair share by weight, or NaN if it is not on that side. */
double census_load(const PlacementCensus *census, CensusSide side, uint32_t node);

typedef struct Evenness {
    double imbalance; /* the highest census_load */
    double spread;    /* their standard deviation about 1 */
    double hottest_share;
} Evenness;

Evenness census_evenness(const PlacementCensus *census, CensusSide side);
