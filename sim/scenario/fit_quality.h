/* Measures the goodness of fit of a synthetic workload to the trace that it was fitted to. Both are
 * simulated through LRU caches, which tests their keys, and through a queue, which tests their
 * arrivals. */
#pragma once

#include "trace/fit/fit.h"

enum { FIT_QUALITY_CACHES = 3, FIT_QUALITY_QUEUES = 2 };

/* The hit ratios at one cache size. They are NaN without reads, or if memory ran out. */
typedef struct CacheFitQuality {
    uint64_t entries;
    double of_trace;
    double of_fit;
} CacheFitQuality;

/* The p99 latency of one worker with a constant service time, or NaN if memory ran out. */
typedef struct QueueFitQuality {
    double load;
    double of_trace;
    double of_fit;
    double deviation; /* of `of_fit` from one replication to the next */
} QueueFitQuality;

typedef struct FitQuality {
    size_t cache_count; /* 0 for a trace without keys */
    CacheFitQuality caches[FIT_QUALITY_CACHES];
    size_t queue_count; /* 0 for a trace without times */
    QueueFitQuality queues[FIT_QUALITY_QUEUES];
} FitQuality;

/* `trace` holds the settings that `fit` came from. If the fit's arrivals do not match the trace's
 * and its on-off periods come closer, it is changed to use those. */
bool fit_quality_measure(Reader *reader, const Value *trace, Fit *fit, uint64_t max_bytes,
                         FitQuality *quality);

/* The largest difference of hit ratios, and the largest ratio of latencies; NaN without any. */
double fit_quality_cache_gap(const FitQuality *quality);
double fit_quality_queue_ratio(const FitQuality *quality);

/* Each is true where there is nothing to compare. */
bool fit_quality_keys_match(const FitQuality *quality);
bool fit_quality_arrivals_match(const FitQuality *quality);
