/* The latencies of a set of requests, both as reported and as a gate judges them. */
#pragma once

#include "measure/histogram.h"
#include "schema/metric.h"

typedef enum Outcome {
    OUTCOME_OK,
    OUTCOME_REJECTED,
    OUTCOME_TIMED_OUT,
    OUTCOME_FAILED,
    OUTCOME_UNFINISHED,
    OUTCOME_COUNT,
} Outcome;

/* Starts zeroed. */
struct Latencies {
    Histogram ok;
    Histogram not_ok; /* but not rejected */
    uint64_t rejected;
    uint64_t cut_short; /* censored, as they timed out or were unfinished: their true latency is
                           longer */
    Time min_cut_short;
};

typedef enum Statistic {
    LATENCY_P50,
    LATENCY_P90,
    LATENCY_P99,
    LATENCY_P999,
    LATENCY_MEAN,
    LATENCY_MAX,
    LATENCY_STATISTICS,
} Statistic;

typedef struct LatencyFigure {
    double seconds; /* over every request that was not rejected */
    double gated;   /* over all, with those that were not ok as infinitely slow */
    bool at_least;
} LatencyFigure;

typedef struct LatencySummary {
    LatencyFigure figures[LATENCY_STATISTICS];
} LatencySummary;

void latencies_record_not_ok(Latencies *latencies, Memory *memory, Outcome outcome, Time latency);

static inline void latencies_record(Latencies *latencies, Memory *memory, Outcome outcome,
                                    Time latency)
{
    if (outcome == OUTCOME_OK)
        histogram_record(&latencies->ok, memory, latency);
    else
        latencies_record_not_ok(latencies, memory, outcome, latency);
}

static inline uint64_t latencies_samples(const Latencies *latencies)
{
    return latencies->ok.count + latencies->not_ok.count;
}

static inline uint64_t latencies_requests(const Latencies *latencies)
{
    return latencies_samples(latencies) + latencies->rejected;
}

void latencies_add(Latencies *latencies, Memory *memory, const Latencies *other);
void latencies_clear(Latencies *latencies);

/* In seconds. A percentile from here on is only a lower bound; infinite if none is. */
double latencies_exact_below(const Latencies *latencies);

LatencyFigure latencies_mean(const Latencies *latencies);
LatencyFigure latencies_max(const Latencies *latencies);

/* Every request that was not rejected, as one histogram. It may be built in `scratch`. */
const Histogram *latencies_pooled(const Latencies *latencies, Memory *memory, Histogram *scratch);

LatencySummary latencies_summarise(const Latencies *latencies, Memory *memory, Histogram *scratch);
