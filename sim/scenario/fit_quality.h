/* How alike a trace and the workload fitted to it are. Both are run through LRU caches, which tests
 * their keys, and through a queue, which tests their arrivals. */
#pragma once

#include "trace/fit.h"

enum { LIKENESS_CACHES = 3, LIKENESS_QUEUES = 2 };

/* Hit ratios are NaN without reads, or if there was not the memory. */
typedef struct CacheLikeness {
    uint64_t entries;
    double of_trace;
    double of_fit;
} CacheLikeness;

/* The p99 latency of one worker with a constant service time; NaN if there was not the memory. */
typedef struct QueueLikeness {
    double load;
    double of_trace;
    double of_fit;
    double deviation; /* of `of_fit` from one replication to the next */
} QueueLikeness;

typedef struct Likeness {
    size_t cache_count; /* 0 for a trace without keys */
    CacheLikeness caches[LIKENESS_CACHES];
    size_t queue_count; /* 0 for a trace without times */
    QueueLikeness queues[LIKENESS_QUEUES];
} Likeness;

/* `trace` holds the settings that `fit` came from. If the fit's arrivals do not match the trace's
 * and its on-off periods come closer, it is changed to use those. */
bool likeness_measure(Reader *reader, const Value *trace, Fit *fit, uint64_t max_bytes,
                      Likeness *likeness);

/* The largest difference of hit ratios, and the largest ratio of latencies; NaN without any. */
double likeness_cache_gap(const Likeness *likeness);
double likeness_queue_ratio(const Likeness *likeness);

/* Each is true where there is nothing to compare. */
bool likeness_keys_match(const Likeness *likeness);
bool likeness_arrivals_match(const Likeness *likeness);
