/* A log of the requests that a limiter has admitted recently, oldest first, and a count of them
 * over a sliding window. */
#pragma once

#include "engine/ring_buffer.h"
#include "engine/time.h"

typedef struct AdmittedCost {
    Time at;
    double amount;
    uint64_t bucket;
} AdmittedCost;

static inline RingBuffer admissions_make(Memory *memory)
{
    return ring_buffer_make(memory, sizeof(AdmittedCost), 0);
}

static inline void admissions_push(RingBuffer *log, AdmittedCost admission)
{
    *(AdmittedCost *)ring_buffer_push(log) = admission;
}

/* Removes and returns the oldest entry if it is from `time` or before. Otherwise returns NULL. */
static inline const AdmittedCost *admissions_pop(RingBuffer *log, Time time)
{
    if (ring_buffer_length(log) == 0)
        return NULL;
    const AdmittedCost *oldest = ring_buffer_at(log, log->first);
    if (oldest->at > time)
        return NULL;
    log->first++;
    return oldest;
}

/* Counts the requests in a sliding window, for `worst_burst`. Everything but its log starts zeroed.
 */
typedef struct BurstGauge {
    RingBuffer log;
    double count;
    double grouped; /* the latest requests, which are not in the log yet */
    Time group_began;
    Time group_ends; /* the first time that is too late to join them */
    bool is_coarse;
} BurstGauge;

/* For burst_gauge_add. */
void burst_gauge_regroup(BurstGauge *gauge, Time now, Time window);

/* Adds a request, and returns how many have come in the `window` that ends with it. That is exact
 * until it passes 65,536. From then on it may miss those of the window's oldest 1/4,096. */
static inline double burst_gauge_add(BurstGauge *gauge, Time now, Time window)
{
    if (now >= gauge->group_ends)
        burst_gauge_regroup(gauge, now, window);
    return gauge->count + ++gauge->grouped;
}
