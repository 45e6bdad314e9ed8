/* The call graph of a model: its components, and the edges along which they call each other. This
 * answers which tiers a call can reach, and in what order. demand.h answers at what rate, and with
 * which keys. */
#pragma once

#include "workload/workload_spec.h"

/* How one workload or tier calls one tier. See call/edge.h for the same at run time. */
typedef struct EdgeSpec {
    uint32_t caller; /* its number among the components, which have the tiers first */
    const char *caller_name;
    const TierSpec *callee;
    const CallSpec *calls;
} EdgeSpec;

typedef struct Graph {
    const EdgeSpec *edges; /* in the order of their callers' numbers */
    size_t edge_count;
    const uint32_t *callers_first; /* the tiers' numbers, each before any tier that it calls */
} Graph;

/* The components must be linked, and have no cycle. */
Graph graph_make(Arena *arena, const TierSpec *tiers, size_t tier_count,
                 const WorkloadSpec *workloads, size_t workload_count);

/* Whether requests that enter `from` can reach `tier`. */
bool graph_reaches(const TierSpec *from, const TierSpec *tier);

/* The last tier of the chain, which holds its data. */
const TierSpec *graph_last_tier(const TierSpec *from);

/* The most branches that one of the workload's requests can end in, through every fan-out. */
double graph_max_branches(const WorkloadSpec *workload);

/* Whether this holds, at any time, of any edge that the workload's requests can take. */
bool graph_any_edge_ever(const WorkloadSpec *workload, bool (*holds)(const CallSpec *calls));
