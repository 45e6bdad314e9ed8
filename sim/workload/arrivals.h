/* When an open loop's requests arrive. Gaps are drawn for a rate of 1 and stretched to the rate
 * of the moment, which is constant within each step of a curve and each on-off period. */
#pragma once

#include "workload/workload_spec.h"

enum { ARRIVALS_BATCH = 128 };

/* An active or idle period, and the stream that draws those after it. */
typedef struct OnOffPeriod {
    Time until;
    bool is_active;
    Random random;
} OnOffPeriod;

typedef struct Arrivals {
    Time next;   /* TIME_NEVER when there are no more */
    size_t used; /* of `times`; the last of them is `next` */
    size_t planned;
    /* The last planned time, as an offset from a recent one, with the fraction of a nanosecond that
     * high rates need to be unbiased. Up to `offset_end`, the mean gap stays `gap_ns`. */
    Time origin;
    double offset;
    double offset_end;
    double gap_ns;

    bool is_poisson;
    Random random;
    double rate;
    Time end;
    Time diurnal_period;
    const double *levels;   /* NULL without a diurnal curve */
    const RateCurve *curve; /* NULL without a recorded one */
    const OnOff *on_off;    /* NULL without such periods */
    double active_level;
    OnOffPeriod period_of_next;
    OnOffPeriod period_of_change; /* of the rate; `next` may since have run far ahead of it */
    double gaps[ARRIVALS_BATCH];  /* before each time */
    Time times[ARRIVALS_BATCH];
} Arrivals;

void arrivals_open(Arrivals *arrivals, Memory *memory, const WorkloadSpec *spec, uint64_t seed,
                   Time end);

void arrivals_set_rate(Arrivals *arrivals, double rate, Time now);

/* How many after `next` are planned. */
static inline size_t arrivals_left(const Arrivals *arrivals)
{
    return arrivals->planned - arrivals->used;
}

/* Moves on by some of those. */
static inline void arrivals_skip(Arrivals *arrivals, size_t count)
{
    arrivals->used += count;
    if (count > 0)
        arrivals->next = arrivals->times[arrivals->used - 1];
}

/* Moves on by one. False if that is yet to be planned. */
static inline bool arrivals_advance(Arrivals *arrivals)
{
    if (arrivals_left(arrivals) == 0)
        return false;
    arrivals_skip(arrivals, 1);
    return true;
}

/* Plans some more, and moves on to the first of them. */
void arrivals_plan(Arrivals *arrivals);
