/* How a run's time is divided for measuring.
 *
 * The run is a sequence of intervals. Components count events as they happen, and at the end of
 * each interval they add those counts to every scope that contains it. The scopes are the current
 * window, the current point of the time series (a whole number of windows), and any spans (the run
 * after its warm-up, a phase, an event). A metric is a function of one scope. */
#pragma once

#include "base/arena.h"
#include "engine/memory.h"
#include "engine/time.h"

enum { SCOPE_WINDOW, SCOPE_POINT, SCOPE_RUN /* the first span; the others follow */ };
enum { TIMELINE_MAX_POINTS = 2000 };

typedef struct TimeRange {
    Time from;
    Time to; /* excluded */
} TimeRange;

typedef struct Span {
    const char *name; /* NULL for the run */
    const TimeRange *ranges;
    size_t count;
} Span;

/* A time at which an interval must end. */
typedef struct Boundary {
    Time at;
    uint32_t span;
    int change; /* +1 where the span begins, -1 where it ends, and 0 if no span does */
} Boundary;

typedef struct Timeline {
    Time duration;
    Time warmup;
    Time window;
    const Span *spans;
    size_t span_count;
    /* From the start of the scenario's first event to the end of its last; see timeline_has_events.
     */
    TimeRange events;
    /* The longest cycle of traffic or events that the run holds at least twice; 0 if none. */
    Time period;
    bool has_varying_load; /* from a diurnal or recorded curve, or a trace */

    /* From timeline_complete: */
    /* Steps divide the run as windows do, for the results that must not depend on `window`. They
     * are laid out so that one begins where the last event ends. */
    Time step_width;
    Time first_step_at; /* not after 0 */
    size_t step_count;
    Time point_width;
    size_t point_count;
    const Boundary *boundaries;
    size_t boundary_count;
} Timeline;

/* `instants` are further times at which an interval must end, because the cluster changes there. */
void timeline_complete(Timeline *timeline, Arena *arena, const Time *instants,
                       size_t instant_count);

static inline bool timeline_has_events(const Timeline *timeline)
{
    return timeline->events.from <= timeline->events.to;
}

static inline size_t timeline_step_of(const Timeline *timeline, Time at)
{
    return (size_t)((at - timeline->first_step_at) / timeline->step_width);
}

static inline Time timeline_step_end(const Timeline *timeline, size_t step)
{
    return MIN(timeline->first_step_at + (Time)(step + 1) * timeline->step_width,
               timeline->duration);
}

/* The fewest steps, from this many up, that span whole periods. */
size_t timeline_whole_periods(const Timeline *timeline, size_t steps);

static inline size_t timeline_scope_count(const Timeline *timeline)
{
    return SCOPE_RUN + timeline->span_count;
}

/* Whether the span contains this time. No span contains any of the warm-up. */
bool timeline_span_has(const Timeline *timeline, size_t scope, Time at);

/* Whether the span overlaps the range. */
bool timeline_span_meets(const Timeline *timeline, size_t scope, TimeRange range);

/* The stretch of time over which components count. It lies within one window, unless nothing at all
 * happens in it, and all that happens in it lies within one step. */
typedef struct Interval {
    Time from;
    Time to;
    const uint32_t *scopes; /* valid to the end of the replication */
    uint32_t scope_count;
    bool ends_window;
    bool ends_point;
    bool ends_span; /* the next interval lies in a different set of spans */
} Interval;

typedef struct IntervalIterator {
    const Timeline *timeline;
    Memory *memory;
    Time from;
    size_t next_boundary;
    int *depths; /* how many of each span's ranges are open */
    const uint32_t *scopes;
    uint32_t scope_count;
} IntervalIterator;

void interval_iterator_open(IntervalIterator *intervals, const Timeline *timeline, Memory *memory);

/* The next interval. Nothing happens before `quiet_until`, so it takes in any whole windows that
 * end by then. */
Interval interval_iterator_next(IntervalIterator *intervals, Time quiet_until);
