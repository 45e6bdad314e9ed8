#include "measure/timeline.h"
#include "base/checks.h"

static gint by_time(gconstpointer a, gconstpointer b)
{
    const Time first = ((const Boundary *)a)->at;
    const Time second = ((const Boundary *)b)->at;
    return (first > second) - (first < second);
}

static Time divide_up(Time time, Time step)
{
    return (time + step - 1) / step;
}

/* Recovery is timed in steps, which are then a round number of at most a second where they can be.
 * Without events or cycles they serve only to show a growing backlog, and a few are enough. */
static Time choose_step_width(const Timeline *timeline)
{
    enum { STEPS_WITHOUT_EVENTS = 40, USUAL_STEPS = 600, MAX_STEPS = 20000 };
    if (!timeline_has_events(timeline) && timeline->period == 0)
        return divide_up(timeline->duration, STEPS_WITHOUT_EVENTS);
    const Time min =
        MAX(MIN(timeline->duration / USUAL_STEPS, TIME_SECOND), timeline->duration / MAX_STEPS);
    Time decade = 1;
    while (5 * decade < min)
        decade *= 10;
    if (decade >= min)
        return decade;
    return 2 * decade >= min ? 2 * decade : 5 * decade;
}

static void lay_out_steps(Timeline *timeline)
{
    const Time anchor = timeline_has_events(timeline) ? timeline->events.to : timeline->duration;
    timeline->step_width = choose_step_width(timeline);
    timeline->first_step_at =
        anchor - divide_up(anchor, timeline->step_width) * timeline->step_width;
    timeline->step_count = timeline_step_of(timeline, timeline->duration - 1) + 1;
}

size_t timeline_whole_periods(const Timeline *timeline, size_t steps)
{
    if (timeline->period == 0)
        return steps;
    const Time periods = divide_up((Time)steps * timeline->step_width, timeline->period);
    return (size_t)divide_up(periods * timeline->period, timeline->step_width);
}

void timeline_complete(Timeline *timeline, Arena *arena, const Time *instants, size_t instant_count)
{
    assert(timeline->duration > 0 && timeline->window > 0);
    lay_out_steps(timeline);
    const Time windows = divide_up(timeline->duration, timeline->window);
    timeline->point_width = divide_up(windows, TIMELINE_MAX_POINTS) * timeline->window;
    timeline->point_count = (size_t)divide_up(timeline->duration, timeline->point_width);

    GArray *boundaries = g_array_new(FALSE, FALSE, sizeof(Boundary));
    for (uint32_t span = 0; span < timeline->span_count; span++) {
        for (size_t i = 0; i < timeline->spans[span].count; i++) {
            const TimeRange range = timeline->spans[span].ranges[i];
            const Boundary ends[] = {{MAX(range.from, timeline->warmup), span, +1},
                                     {range.to, span, -1}};
            if (ends[0].at < ends[1].at)
                g_array_append_vals(boundaries, ends, 2);
        }
    }
    for (size_t i = 0; i < instant_count; i++)
        g_array_append_vals(boundaries, &(Boundary){.at = instants[i]}, 1);
    g_array_sort(boundaries, by_time);
    timeline->boundaries = arena_adopt_array(arena, boundaries, &timeline->boundary_count);
}

/* A span's ranges begin and end in order, so only the last one to have begun matters. */
bool timeline_span_meets(const Timeline *timeline, size_t scope, TimeRange range)
{
    assert_costly(scope >= SCOPE_RUN && scope < timeline_scope_count(timeline));
    const Span *span = &timeline->spans[scope - SCOPE_RUN];
    size_t begun = 0;
    for (size_t end = span->count; begun < end;) {
        const size_t middle = (begun + end) / 2;
        if (span->ranges[middle].from < range.to)
            begun = middle + 1;
        else
            end = middle;
    }
    const Time from = MAX(range.from, timeline->warmup);
    return from < range.to && begun > 0 && from < span->ranges[begun - 1].to;
}

bool timeline_span_has(const Timeline *timeline, size_t scope, Time at)
{
    return timeline_span_meets(timeline, scope, (TimeRange){at, time_add(at, 1)});
}

static void list_scopes(IntervalIterator *intervals)
{
    const size_t span_count = intervals->timeline->span_count;
    uint32_t count = SCOPE_RUN;
    for (size_t span = 0; span < span_count; span++)
        count += intervals->depths[span] > 0;
    uint32_t *scopes = MEMORY_NEW(intervals->memory, uint32_t, count);
    intervals->scopes = scopes;
    intervals->scope_count = count;
    *scopes++ = SCOPE_WINDOW;
    *scopes++ = SCOPE_POINT;
    for (uint32_t span = 0; span < span_count; span++)
        if (intervals->depths[span] > 0)
            *scopes++ = SCOPE_RUN + span;
}

/* Returns whether any span began or ended. */
static bool pass_boundaries(IntervalIterator *intervals)
{
    const Timeline *timeline = intervals->timeline;
    bool changed = false;
    while (intervals->next_boundary < timeline->boundary_count &&
           timeline->boundaries[intervals->next_boundary].at <= intervals->from) {
        const Boundary *boundary = &timeline->boundaries[intervals->next_boundary++];
        intervals->depths[boundary->span] += boundary->change;
        changed |= boundary->change != 0;
    }
    if (changed || !intervals->scopes)
        list_scopes(intervals);
    return changed;
}

void interval_iterator_open(IntervalIterator *intervals, const Timeline *timeline, Memory *memory)
{
    *intervals = (IntervalIterator){.timeline = timeline, .memory = memory};
    intervals->depths = MEMORY_NEW(memory, int, timeline->span_count);
    pass_boundaries(intervals);
}

static Time next_multiple(Time time, Time step)
{
    return (time / step + 1) * step;
}

Interval interval_iterator_next(IntervalIterator *intervals, Time quiet_until)
{
    const Timeline *timeline = intervals->timeline;
    const Time from = intervals->from;
    /* The run's own span ends at `duration`, so there is always a boundary ahead. */
    assert(intervals->next_boundary < timeline->boundary_count);
    const Time boundary = timeline->boundaries[intervals->next_boundary].at;
    const Time point_end = MIN(next_multiple(from, timeline->point_width), timeline->duration);
    Time to = MIN(next_multiple(from, timeline->window), boundary);
    if (quiet_until > to && from % timeline->window == 0) {
        const Time quiet = MIN(quiet_until, MIN(point_end, boundary));
        to = MAX(to, quiet - quiet % timeline->window);
    }

    if (quiet_until < to)
        to = MIN(to,
                 timeline_step_end(timeline, timeline_step_of(timeline, MAX(from, quiet_until))));
    assert(from < to && to <= timeline->duration);
    Interval interval = {
        .from = from, .to = to, .scopes = intervals->scopes, .scope_count = intervals->scope_count};
    interval.ends_point = to == point_end;
    interval.ends_window = interval.ends_point || to % timeline->window == 0;
    intervals->from = to;
    interval.ends_span = pass_boundaries(intervals);
    return interval;
}
