/* Percentiles of times that are pooled over the replications. A mean of each replication's own
 * percentile would be too low, as a short run seldom holds its share of the rare, long queues. */
#pragma once

#include "measure/distribution.h"
#include "theory/statistics.h"

/* Replications beyond this many are dealt to the same groups again, which bounds the memory. */
enum { POOL_MAX_GROUPS = 64 };

/* Starts zeroed. */
typedef struct TimePool {
    Distribution all;
    Distribution *groups;
    size_t replications;
} TimePool;

void time_pool_add(TimePool *pool, const Distribution *replication);
void time_pool_clear(TimePool *pool);

/* In seconds, with an interval that misses on each side with the chance `risk`. Its `high` is NaN
 * where too few replications reach the tail to bound it. */
Estimate time_pool_percentile(const TimePool *pool, double quantile, double risk);
