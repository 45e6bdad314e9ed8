/* A histogram in compact form, which outlives its replication and can be merged with others. */
#pragma once

#include "measure/latencies.h"

typedef struct Bin {
    uint64_t index; /* of the histogram's bucket */
    Bucket bucket;
} Bin;

/* Starts zeroed. */
typedef struct Distribution {
    Bin *bins; /* those that are not empty, in order */
    size_t bin_count;
    uint64_t total; /* those that the bins lack are infinitely slow */
} Distribution;

/* The two ways to look at one set of latencies. */
typedef struct Distributions {
    Distribution reported; /* every request that was not rejected */
    Distribution gated;    /* all, with those that were not ok as infinitely slow */
    double exact_below;    /* see latencies_exact_below */
} Distributions;

Distributions distributions_from(const Latencies *latencies);
void distributions_clear(Distributions *distributions);

void distribution_add(Distribution *distribution, const Distribution *other);
void distribution_clear(Distribution *distribution);

/* The position of the bin that holds a quantile; `bin_count` if that is infinite. */
size_t distribution_find(const Distribution *distribution, double quantile);

/* In seconds; NaN if it is empty. */
double distribution_quantile(const Distribution *distribution, double quantile);

typedef enum BoundSide { SIDE_BELOW = -1, SIDE_ABOVE = 1 } BoundSide;

/* The same, at the edge of its bucket, so that the exact quantile is not on that side of it. A
 * bucket that stands out from its neighbour holds one constant time, and gives that. */
double distribution_quantile_bound(const Distribution *distribution, double quantile,
                                   BoundSide side);
