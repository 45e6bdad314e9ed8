/* Decides whether a request is within its limit, for a token bucket, a leaky bucket, a fixed
 * window, a sliding window log or a limit on concurrency.
 *
 * All five share one form that needs no timer, a generalization of the generic cell rate algorithm
 * (GCRA). Each bucket keeps a "mark", which rises by the tokens that are taken. The tokens in use
 * are the part of the mark above `issued`. That rises for all buckets at once: steadily for a token
 * or leaky bucket, and in steps for a fixed window. A sliding window and a limit on concurrency
 * lower the mark instead, when tokens come back. */
#pragma once

#include "tiers/limiter/admissions.h"
#include "tiers/limiter/buckets.h"
#include "tiers/limiter/limiter_spec.h"
#include "tiers/tier.h"

typedef struct Meter {
    const LimiterSpec *spec; /* the live copy */
    double size;             /* the most tokens in use at once, plus a tolerance for rounding */
    double tokens_per_ns;
    Time window_length;
    double issued;      /* by `issued_at` */
    Time issued_at;     /* for a fixed window, when the next one begins */
    double highest;     /* of the marks */
    double max_in_use;  /* of any bucket, since meter_take_lowest_level */
    double *node_marks; /* NULL for keys and sources */
    uint32_t node_count;
    BucketTable buckets;
    RingBuffer window; /* of admissions, for a sliding one */
} Meter;

void meter_open(Meter *meter, Memory *memory, const LimiterSpec *spec, uint32_t node_count);

/* Follows a change of the settings. What is in use stays in use. */
void meter_reconfigure(Meter *meter, Time now);

/* The result of asking for some tokens, before they are taken. It is valid until the meter's next
 * use. */
typedef struct MeterDecision {
    bool is_within_limit;
    double in_use; /* before */
    double *mark;
    double level; /* of the mark, after */
    AdmittedCost admission;
} MeterDecision;

/* The bucket is a node, a key or a source, or 0 for the tier's. */
MeterDecision meter_check(Meter *meter, uint64_t bucket, double cost, Time now);

static inline void meter_take(Meter *meter, const MeterDecision *decision)
{
    assert_costly(decision->is_within_limit);
    *decision->mark = decision->level;
    meter->highest = MAX(meter->highest, decision->level);
    meter->max_in_use = MAX(meter->max_in_use, decision->in_use + decision->admission.amount);
    if (meter->spec->algorithm == LIMIT_SLIDING_WINDOW)
        admissions_push(&meter->window, decision->admission);
}

/* The fewest tokens that any token bucket has held since the last call. */
double meter_take_lowest_level(Meter *meter, Time now);

void meter_release(Meter *meter, uint64_t bucket, double cost);

/* Resets each of these nodes' buckets with the probability `share`. Buckets that all the nodes
 * share are reset only if the range covers every node. */
void meter_forget(Meter *meter, NodeRange nodes, double share, uint64_t seed);
