/* Whether a request is within its limit. No algorithm needs a timer, and all have one form: each
 * bucket keeps a mark, which rises by what is taken, and the tokens in use are the part of it above
 * `issued`. That rises for all buckets at once, steadily for a token or leaky bucket and in steps
 * for a fixed window. A sliding window and a limit on concurrency lower the mark instead. */
#pragma once

#include "tiers/limiter/admissions.h"
#include "tiers/limiter/buckets.h"
#include "tiers/limiter/limiter_spec.h"
#include "tiers/tier.h"

typedef struct Meter {
    const LimiterSpec *spec; /* the live copy */
    double size;             /* with room for rounding */
    double tokens_a_ns;
    Time window_length;
    double issued;      /* by `issued_at` */
    Time issued_at;     /* for a fixed window, when the next one begins */
    double highest;     /* of the marks */
    double max_in_use;  /* of any bucket, since meter_take_lowest_level */
    double *node_marks; /* NULL for keys and sources */
    uint32_t node_count;
    Buckets buckets;
    RingBuffer window; /* of admissions, for a sliding one */
} Meter;

void meter_open(Meter *meter, Memory *memory, const LimiterSpec *spec, uint32_t node_count);

/* Follows a change of the settings. What is in use stays in use. */
void meter_reconfigure(Meter *meter, Time now);

/* What taking some tokens now would come to. It holds until the meter's next use. */
typedef struct Quote {
    bool is_within_limit;
    double in_use; /* before */
    double *mark;
    double level; /* of the mark, after */
    AdmittedCost admission;
} Quote;

/* The bucket is a node, a key or a source, or 0 for the tier's. */
Quote meter_quote(Meter *meter, uint64_t bucket, double cost, Time now);

static inline void meter_take(Meter *meter, const Quote *quote)
{
    *quote->mark = quote->level;
    meter->highest = MAX(meter->highest, quote->level);
    meter->max_in_use = MAX(meter->max_in_use, quote->in_use + quote->admission.amount);
    if (meter->spec->algorithm == LIMIT_SLIDING_WINDOW)
        admissions_push(&meter->window, quote->admission);
}

/* The fewest tokens that any token bucket has held since the last call. */
double meter_take_lowest_level(Meter *meter, Time now);

void meter_give_back(Meter *meter, uint64_t bucket, double cost);

/* Makes these nodes' buckets as good as new, each with this chance. The buckets that all the nodes
 * share are lost only with all of them. */
void meter_forget(Meter *meter, NodeRange nodes, double share, uint64_t seed);
