/* The latencies and queue waits of one tier's requests, as its own dashboard would show them.
 *
 * They are kept for spans only. A request belongs to the time at which it arrived. Those that
 * arrive between two boundaries of spans are collected together, and added to the spans at the
 * second boundary. The few that end after it are added to their spans one by one. */
#pragma once

#include "measure/latencies.h"
#include "measure/timeline.h"

typedef struct ServerScope {
    Latencies latencies;
    Latencies waits; /* of the requests that were not turned away; all ok, unless still waiting */
} ServerScope;

typedef struct ServerTimes {
    Time since;            /* the last boundary of a span */
    uint64_t open_since;   /* requests since then that have not ended */
    uint64_t open_earlier; /* ... and from before it */
    Memory *memory;
    const Timeline *timeline;
    HistogramBatch latencies; /* on their way into `current` */
    HistogramBatch waits;
    ServerScope current;
    ServerScope *scopes;
} ServerTimes;

void server_times_open(ServerTimes *times, Memory *memory, const Timeline *timeline);

/* For a request that arrives now, and whose wait is known. */
static inline void server_times_count_wait(ServerTimes *times, Time wait)
{
    if (histogram_batch_add(&times->waits, wait))
        histogram_batch_flush(&times->waits, &times->current.waits.ok, times->memory);
}

void server_times_leave_queue(ServerTimes *times, Time arrived, Outcome outcome, Time now);

/* Begins and ends a request that is ok. */
static inline void server_times_count(ServerTimes *times, Time latency)
{
    if (histogram_batch_add(&times->latencies, latency))
        histogram_batch_flush(&times->latencies, &times->current.latencies.ok, times->memory);
}

/* Counts an arrival, which server_times_end must follow once. */
static inline void server_times_begin(ServerTimes *times)
{
    times->open_since++;
}

void server_times_end_slow_path(ServerTimes *times, Time arrived, Outcome outcome, Time ended);

static inline void server_times_end(ServerTimes *times, Time arrived, Outcome outcome, Time ended)
{
    if (__builtin_expect(outcome != OUTCOME_OK || arrived < times->since, 0)) {
        server_times_end_slow_path(times, arrived, outcome, ended);
        return;
    }
    assert_costly(times->open_since > 0);
    times->open_since--;
    server_times_count(times, ended - arrived);
}

void server_times_end_interval(ServerTimes *times, const Interval *interval);

/* Whether every request that arrived before the last boundary of a span has ended. */
static inline bool server_times_are_settled(const ServerTimes *times)
{
    return times->open_earlier == 0;
}
