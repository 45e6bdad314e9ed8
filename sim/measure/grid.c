#include "measure/grid.h"

static gint by_time(gconstpointer a, gconstpointer b)
{
    const Time first = ((const Edge *)a)->at;
    const Time second = ((const Edge *)b)->at;
    return (first > second) - (first < second);
}

static Time divide_up(Time time, Time step)
{
    return (time + step - 1) / step;
}

/* Recovery is timed in steps, which are then a round number of at most a second where they can be.
 * Without events or cycles they serve only to show a growing backlog, and a few are enough. */
static Time choose_step_width(const Grid *grid)
{
    enum { STEPS_WITHOUT_EVENTS = 40, USUAL_STEPS = 600, MOST_STEPS = 20000 };
    if (!grid_has_events(grid) && grid->period == 0)
        return divide_up(grid->duration, STEPS_WITHOUT_EVENTS);
    const Time least =
        MAX(MIN(grid->duration / USUAL_STEPS, TIME_SECOND), grid->duration / MOST_STEPS);
    Time decade = 1;
    while (5 * decade < least)
        decade *= 10;
    if (decade >= least)
        return decade;
    return 2 * decade >= least ? 2 * decade : 5 * decade;
}

static void lay_out_steps(Grid *grid)
{
    const Time anchor = grid_has_events(grid) ? grid->events.to : grid->duration;
    grid->step_width = choose_step_width(grid);
    grid->first_step_at = anchor - divide_up(anchor, grid->step_width) * grid->step_width;
    grid->step_count = grid_step_of(grid, grid->duration - 1) + 1;
}

size_t grid_whole_periods(const Grid *grid, size_t steps)
{
    if (grid->period == 0)
        return steps;
    const Time periods = divide_up((Time)steps * grid->step_width, grid->period);
    return (size_t)divide_up(periods * grid->period, grid->step_width);
}

void grid_complete(Grid *grid, Arena *arena, const Time *instants, size_t instant_count)
{
    lay_out_steps(grid);
    const Time windows = divide_up(grid->duration, grid->window);
    grid->point_width = divide_up(windows, GRID_MOST_POINTS) * grid->window;
    grid->point_count = (size_t)divide_up(grid->duration, grid->point_width);

    GArray *edges = g_array_new(FALSE, FALSE, sizeof(Edge));
    for (uint32_t span = 0; span < grid->span_count; span++) {
        for (size_t i = 0; i < grid->spans[span].count; i++) {
            const Interval interval = grid->spans[span].intervals[i];
            const Edge ends[] = {{MAX(interval.from, grid->warmup), span, +1},
                                 {interval.to, span, -1}};
            if (ends[0].at < ends[1].at)
                g_array_append_vals(edges, ends, 2);
        }
    }
    for (size_t i = 0; i < instant_count; i++)
        g_array_append_vals(edges, &(Edge){.at = instants[i]}, 1);
    g_array_sort(edges, by_time);
    grid->edges = arena_adopt_array(arena, edges, &grid->edge_count);
}

/* A span's intervals begin and end in order, so only the last one to have begun matters. */
bool grid_span_meets(const Grid *grid, size_t scope, Interval interval)
{
    const Span *span = &grid->spans[scope - SCOPE_RUN];
    size_t begun = 0;
    for (size_t end = span->count; begun < end;) {
        const size_t middle = (begun + end) / 2;
        if (span->intervals[middle].from < interval.to)
            begun = middle + 1;
        else
            end = middle;
    }
    const Time from = MAX(interval.from, grid->warmup);
    return from < interval.to && begun > 0 && from < span->intervals[begun - 1].to;
}

bool grid_span_has(const Grid *grid, size_t scope, Time at)
{
    return grid_span_meets(grid, scope, (Interval){at, time_add(at, 1)});
}

static void list_scopes(Cutter *cutter)
{
    const size_t span_count = cutter->grid->span_count;
    uint32_t count = SCOPE_RUN;
    for (size_t span = 0; span < span_count; span++)
        count += cutter->depths[span] > 0;
    uint32_t *scopes = MEMORY_NEW(cutter->memory, uint32_t, count);
    cutter->scopes = scopes;
    cutter->scope_count = count;
    *scopes++ = SCOPE_WINDOW;
    *scopes++ = SCOPE_POINT;
    for (uint32_t span = 0; span < span_count; span++)
        if (cutter->depths[span] > 0)
            *scopes++ = SCOPE_RUN + span;
}

/* Returns whether any span began or ended. */
static bool pass_edges(Cutter *cutter)
{
    const Grid *grid = cutter->grid;
    bool changed = false;
    while (cutter->next_edge < grid->edge_count &&
           grid->edges[cutter->next_edge].at <= cutter->from) {
        const Edge *edge = &grid->edges[cutter->next_edge++];
        cutter->depths[edge->span] += edge->change;
        changed |= edge->change != 0;
    }
    if (changed || !cutter->scopes)
        list_scopes(cutter);
    return changed;
}

void cutter_open(Cutter *cutter, const Grid *grid, Memory *memory)
{
    *cutter = (Cutter){.grid = grid, .memory = memory};
    cutter->depths = MEMORY_NEW(memory, int, grid->span_count);
    pass_edges(cutter);
}

static Time next_multiple(Time time, Time step)
{
    return (time / step + 1) * step;
}

Cut cutter_next(Cutter *cutter, Time quiet_until)
{
    const Grid *grid = cutter->grid;
    const Time from = cutter->from;
    /* The run's own span ends at `duration`, so there is always an edge ahead. */
    const Time edge = grid->edges[cutter->next_edge].at;
    const Time point_end = MIN(next_multiple(from, grid->point_width), grid->duration);
    Time to = MIN(next_multiple(from, grid->window), edge);
    if (quiet_until > to && from % grid->window == 0) {
        const Time quiet = MIN(quiet_until, MIN(point_end, edge));
        to = MAX(to, quiet - quiet % grid->window);
    }

    if (quiet_until < to)
        to = MIN(to, grid_step_end(grid, grid_step_of(grid, MAX(from, quiet_until))));
    Cut cut = {
        .from = from, .to = to, .scopes = cutter->scopes, .scope_count = cutter->scope_count};
    cut.ends_point = to == point_end;
    cut.ends_window = cut.ends_point || to % grid->window == 0;
    cutter->from = to;
    cut.ends_span = pass_edges(cutter);
    return cut;
}
