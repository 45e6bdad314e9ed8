/* The loads of all a tier's nodes. In a large tier, members that stay idle are put to sleep: one
 * stand-in is measured for them all, and each is given its due when it wakes. */
#pragma once

#include "measure/load.h"

/* A sleeper has no windows of its own, so tiers whose nodes have series must be smaller. */
enum { NODE_LOADS_MIN_TO_SLEEP = 64 };

typedef struct NodeLoads {
    Load *each; /* their spans are complete after any cut that ends one */
    uint32_t count;
    Load *stand_in;
    Time *asleep_since;             /* TIME_NEVER for a node that is awake */
    double *even_requests_at_sleep; /* what `even_requests` was then */
    double even_requests;           /* for one node in service, since the start */
    uint32_t *awake;
    uint32_t awake_count;
    double workers; /* of each member, while the sleepers have slept */
} NodeLoads;

void node_loads_open(NodeLoads *loads, Memory *memory, const Timeline *timeline, uint32_t count);

static inline bool node_loads_is_asleep(const NodeLoads *loads, uint32_t node)
{
    return loads->asleep_since[node] != TIME_NEVER;
}

/* A cut has these steps. First wake each sleeper that has had work, or all of them if the cut ends
 * a span or the nodes in service or their workers have changed. Then call load_add_interval for
 * those that are awake.
 */
void node_loads_wake(NodeLoads *loads, uint32_t node, const Interval *interval);
/* Then measure the sleepers, which each have the sample `idle`. This returns their total. */
LoadSample node_loads_add_sleepers(NodeLoads *loads, const Interval *interval, double workers,
                                   const LoadSample *idle);
/* Once the series have been sampled, clear the scopes that have ended. */
void node_loads_clear_ended_scopes(NodeLoads *loads, const Interval *interval,
                                   bool (*is_idle_in_service)(const void *context, uint32_t node),
                                   const void *context);

/* The most nanoseconds that any node was in service within a span. */
double node_loads_longest_service(const NodeLoads *loads, size_t scope);

typedef enum Pick { PICK_MAX, PICK_MIN, PICK_MEAN } Pick;

/* One of LOAD_METRICS, picked among the nodes, each over the time that it was in service. */
Probe node_loads_pick(Memory *memory, const NodeLoads *loads, const Metric *metric, Pick pick);
