/* How a run's time is divided for measuring.
 *
 * Components count events as they happen. At each cut they add those counts to every scope that
 * the cut lies in: the present window, the present point of the series (some whole windows), and
 * any spans (the run after its warm-up, a phase, an event). A metric is a function of one scope. */
#pragma once

#include "engine/memory.h"
#include "engine/time.h"
#include "schema/arena.h"

enum { SCOPE_WINDOW, SCOPE_POINT, SCOPE_RUN /* the first span; the others follow */ };
enum { GRID_MOST_POINTS = 2000 };

typedef struct Interval {
    Time from;
    Time to; /* excluded */
} Interval;

typedef struct Span {
    const char *name; /* NULL for the run */
    const Interval *intervals;
    size_t count;
} Span;

/* A time at which there must be a cut. */
typedef struct Edge {
    Time at;
    uint32_t span;
    int change; /* +1 where the span begins, -1 where it ends, 0 for a cut alone */
} Edge;

typedef struct Grid {
    Time duration;
    Time warmup;
    Time window;
    const Span *spans;
    size_t span_count;
    /* From the first that the user wrote to the end of the last; see grid_has_events. */
    Interval events;
    /* The longest cycle of traffic or events that the run holds at least twice; 0 if none. */
    Time period;
    bool has_varying_load; /* from a diurnal or recorded curve, or a trace */

    /* From grid_complete: */
    /* Steps divide the run as windows do, for the results that must not depend on `window`. They
     * are laid out so that one begins where the last event ends. */
    Time step_width;
    Time first_step_at; /* not after 0 */
    size_t step_count;
    Time point_width;
    size_t point_count;
    const Edge *edges;
    size_t edge_count;
} Grid;

/* `instants` are further times that need a cut, because the cluster changes there. */
void grid_complete(Grid *grid, Arena *arena, const Time *instants, size_t instant_count);

static inline bool grid_has_events(const Grid *grid)
{
    return grid->events.from <= grid->events.to;
}

static inline size_t grid_step_of(const Grid *grid, Time at)
{
    return (size_t)((at - grid->first_step_at) / grid->step_width);
}

static inline Time grid_step_end(const Grid *grid, size_t step)
{
    return MIN(grid->first_step_at + (Time)(step + 1) * grid->step_width, grid->duration);
}

/* The fewest steps, from this many up, that span whole periods. */
size_t grid_whole_periods(const Grid *grid, size_t steps);

static inline size_t grid_scope_count(const Grid *grid)
{
    return SCOPE_RUN + grid->span_count;
}

/* No span has a time in the warm-up. */
bool grid_span_has(const Grid *grid, size_t scope, Time at);

/* Whether the span has any time of the interval. */
bool grid_span_meets(const Grid *grid, size_t scope, Interval interval);

/* The time since the last cut. It lies in one window, unless nothing at all happens in it, and all
 * that happens in it lies in one step. */
typedef struct Cut {
    Time from;
    Time to;
    const uint32_t *scopes; /* valid to the end of the replication */
    uint32_t scope_count;
    bool ends_window;
    bool ends_point;
    bool ends_span; /* the next cut lies in other spans */
} Cut;

typedef struct Cutter {
    const Grid *grid;
    Memory *memory;
    Time from;
    size_t next_edge;
    int *depths; /* how many of each span's intervals are open */
    const uint32_t *scopes;
    uint32_t scope_count;
} Cutter;

void cutter_open(Cutter *cutter, const Grid *grid, Memory *memory);

/* The next cut, which takes in any whole windows that end by `quiet_until`. */
Cut cutter_next(Cutter *cutter, Time quiet_until);
