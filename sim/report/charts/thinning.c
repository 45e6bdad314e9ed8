#include "report/charts/thinning.h"

#include <assert.h>
#include <math.h>

enum { MIN_STEPS = 32, FEW_TILES = 800 };

/* As shares of the axis's height. The first is under a pixel. */
static const double FIRST_TOLERANCE = 0.002;
static const double LAST_TOLERANCE = 0.25;

static bool has_steps(const Chart *chart)
{
    return chart->kind == CHART_STEPS || chart->kind == CHART_AREAS;
}

static DataPoint *point_at(const PanelSpec *panel, guint trace, guint index)
{
    return &g_array_index(((const Trace *)panel->traces->pdata[trace])->points, DataPoint, index);
}

/* Where a value is drawn; NaN if it is not. */
static double position(const Chart *chart, double value)
{
    if (!chart->y.is_log)
        return value;
    return value > 0 ? log(value) : NAN;
}

static double axis_height(const Chart *chart)
{
    Extent extent = chart->y.is_log ? EXTENT_EMPTY : (Extent){0, 0};
    for (guint p = 0; p < chart->panels->len; p++) {
        const PanelSpec *panel = chart->panels->pdata[p];
        for (guint t = 0; t < panel->traces->len; t++) {
            const GArray *points = ((const Trace *)panel->traces->pdata[t])->points;
            for (guint i = 0; i < points->len; i++)
                extent_add(&extent, position(chart, fmax(point_at(panel, t, i)->y,
                                                         point_at(panel, t, i)->high)));
        }
    }
    return extent.max - extent.min;
}

static bool are_close(const Chart *chart, double a, double b, double tolerance)
{
    a = position(chart, a);
    b = position(chart, b);
    return fabs(a - b) <= tolerance || (isnan(a) && isnan(b));
}

/* Whether two steps look alike in every trace of the panel. */
static bool are_alike(const Chart *chart, const PanelSpec *panel, guint first, guint other,
                      double tolerance)
{
    for (guint t = 0; t < panel->traces->len; t++) {
        const DataPoint *a = point_at(panel, t, first);
        const DataPoint *b = point_at(panel, t, other);
        if (isnan(a->y) || isnan(b->y) || a->is_lower_bound != b->is_lower_bound ||
            !are_close(chart, a->y, b->y, tolerance))
            return false;
        /* Areas have no bands. */
        if (chart->kind == CHART_STEPS && !(are_close(chart, a->low, b->low, tolerance) &&
                                            are_close(chart, a->high, b->high, tolerance)))
            return false;
    }
    return true;
}

/* The first index of each run of steps that can be drawn as one. No run reaches across an event. */
static GArray *find_runs(const Chart *chart, const PanelSpec *panel, guint count, double tolerance)
{
    GArray *starts = g_array_new(FALSE, FALSE, sizeof(guint));
    guint first = 0;
    guint event = 0;
    for (guint i = 0; i < count; i++) {
        bool follows_event = false;
        const double end = point_at(panel, 0, MIN(i + 1, count - 1))->x;
        for (; event < panel->events->len &&
               g_array_index(panel->events, ReferenceLine, event).at < end;
             event++)
            follows_event = true;
        if (i > 0 && !follows_event && are_alike(chart, panel, first, i, tolerance))
            continue;
        first = i;
        g_array_append_vals(starts, &first, 1);
    }
    return starts;
}

/* Each run becomes one step, at its mean and with a band that reaches its extremes. */
static void join_runs(GArray *points, const GArray *starts)
{
    DataPoint *all = (DataPoint *)(void *)points->data;
    for (guint run = 0; run < starts->len; run++) {
        const guint first = g_array_index(starts, guint, run);
        const guint end =
            run + 1 < starts->len ? g_array_index(starts, guint, run + 1) : points->len;
        DataPoint joined = all[first];
        double excess = 0;
        for (guint i = first + 1; i < end; i++) {
            excess += all[i].y - joined.y;
            joined.low = fmin(joined.low, all[i].low);
            joined.high = fmax(joined.high, all[i].high);
        }
        joined.y += excess / (end - first);
        all[run] = joined;
    }
    g_array_set_size(points, starts->len);
}

/* A piecewise constant approximation, whose tolerance doubles until few enough steps are left. A
 * jump that is larger than the tolerance stays at its time, and so does every gap. */
static void thin_steps(const Chart *chart, const PanelSpec *panel, size_t max, double height)
{
    if (panel->traces->len == 0)
        return;
    const guint count = ((const Trace *)panel->traces->pdata[0])->points->len;
    for (guint t = 1; t < panel->traces->len; t++)
        assert(((const Trace *)panel->traces->pdata[t])->points->len == count);
    GArray *starts = find_runs(chart, panel, count, 0);
    double tolerance = FIRST_TOLERANCE;
    while (starts->len > max && tolerance <= LAST_TOLERANCE) {
        g_array_unref(starts);
        starts = find_runs(chart, panel, count, tolerance * height);
        tolerance *= 2;
    }
    for (guint t = 0; t < panel->traces->len; t++)
        join_runs(((Trace *)panel->traces->pdata[t])->points, starts);
    g_array_unref(starts);
}

static bool has_event_in(const PanelSpec *panel, const Tile *tile)
{
    for (guint i = 0; i < panel->events->len; i++) {
        const double at = g_array_index(panel->events, ReferenceLine, i).at;
        if (at >= tile->from && at < tile->to)
            return true;
    }
    return false;
}

/* Joins each `stride` neighbours in a row, and gives them the highest value among them. An event
 * begins a new tile, so that its effect never shows before it. */
static void thin_tiles(const PanelSpec *panel, size_t stride)
{
    GArray *tiles = panel->tiles;
    Tile *all = (Tile *)(void *)tiles->data;
    guint kept = 0;
    size_t joined = 0;
    for (guint i = 0; i < tiles->len; i++) {
        Tile *last = kept > 0 ? &all[kept - 1] : NULL;
        if (last && joined < stride && last->row == all[i].row &&
            fabs(last->to - all[i].from) <= 1e-9 * fabs(last->to) &&
            !has_event_in(panel, &all[i])) {
            *last = (Tile){last->from, all[i].to, last->row, .z = fmax(last->z, all[i].z)};
            joined++;
        } else {
            all[kept++] = all[i];
            joined = 1;
        }
    }
    g_array_set_size(tiles, kept);
}

static bool is_heat_map(const Chart *chart)
{
    return chart->kind == CHART_TILES && !chart->x.categories && !chart->z.categories;
}

void thin_charts(GPtrArray *charts)
{
    size_t traces = 0;
    size_t rows = 0;
    for (guint c = 0; c < charts->len; c++) {
        const Chart *chart = charts->pdata[c];
        for (guint p = 0; p < chart->panels->len; p++) {
            const PanelSpec *panel = chart->panels->pdata[p];
            traces += has_steps(chart) ? panel->traces->len : 0;
            rows += is_heat_map(chart) ? axis_category_count(&chart->y) : 0;
        }
    }
    const size_t max_steps = MAX(STEP_BUDGET / MAX(traces, 1), MIN_STEPS);
    const size_t max_per_row = CLAMP(TILE_BUDGET / MAX(rows, 1), 1, MAX_TILES_PER_ROW);
    for (guint c = 0; c < charts->len; c++) {
        const Chart *chart = charts->pdata[c];
        const double height = axis_height(chart);
        for (guint p = 0; p < chart->panels->len; p++) {
            const PanelSpec *panel = chart->panels->pdata[p];
            if (has_steps(chart))
                thin_steps(chart, panel, max_steps, height);
            else if (is_heat_map(chart) && panel->tiles->len > FEW_TILES / chart->panels->len)
                thin_tiles(panel, 1 + (panel->tiles->len - 1) /
                                          (max_per_row * axis_category_count(&chart->y)));
        }
    }
}
