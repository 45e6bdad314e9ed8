#include "report/charts/chart.h"

#include <math.h>
#include <string.h>

static void destroy_trace(gpointer data)
{
    Trace *trace = data;
    g_array_unref(trace->dots);
    g_free(trace);
}

static void destroy_panel(gpointer data)
{
    Panel *panel = data;
    g_ptr_array_unref(panel->traces);
    g_array_unref(panel->tiles);
    g_array_unref(panel->events);
    g_free(panel);
}

Chart *gallery_add(Gallery *gallery, Chart description)
{
    Chart *chart = g_memdup2(&description, sizeof description);
    chart->panels = g_ptr_array_new_with_free_func(destroy_panel);
    chart->limits = g_array_new(FALSE, FALSE, sizeof(Rule));
    g_ptr_array_add(gallery->charts, chart);
    return chart;
}

void chart_destroy(gpointer data)
{
    Chart *chart = data;
    g_ptr_array_unref(chart->panels);
    g_array_unref(chart->limits);
    g_free(chart);
}

Panel *chart_add_panel(Chart *chart, const Column *column)
{
    Panel *panel = g_new(Panel, 1);
    *panel =
        (Panel){column, g_ptr_array_new_with_free_func(destroy_trace),
                g_array_new(FALSE, FALSE, sizeof(Tile)), g_array_new(FALSE, FALSE, sizeof(Rule))};
    g_ptr_array_add(chart->panels, panel);
    return panel;
}

static int by_position(gconstpointer a, gconstpointer b)
{
    const double first = ((const Rule *)a)->at;
    const double second = ((const Rule *)b)->at;
    return (first > second) - (first < second);
}

/* Unless it is there already, or `most_alike` others are at its place. */
static void add_rule(GArray *rules, Rule rule, size_t most_alike)
{
    size_t alike = 0;
    for (guint i = 0; i < rules->len; i++) {
        const Rule *known = &g_array_index(rules, Rule, i);
        if (known->at == rule.at &&
            (++alike == most_alike || g_str_equal(known->label, rule.label)))
            return;
    }
    if (isfinite(rule.at))
        g_array_sort(g_array_append_vals(rules, &rule, 1), by_position);
}

void chart_add_limit(Chart *chart, double y, const char *label)
{
    add_rule(chart->limits, (Rule){.at = y, .label = label}, 1);
}

void chart_add_gates(Chart *chart, const Comparison *comparison, const char *metric)
{
    for (size_t i = 0; i < comparison->column_count; i++) {
        const VariantRecord *variant = comparison->columns[i].variant;
        for (const GateRecord *gate = variant->gates; gate < variant->gates + variant->gate_count;
             gate++)
            if (strcspn(gate->metric, "@") == strlen(metric) &&
                g_str_has_prefix(gate->metric, metric))
                chart_add_limit(chart, gate->limit,
                                arena_printf(comparison->arena, "gate: %s", gate->text));
    }
}

Trace *panel_add_trace(Panel *panel, const char *label, size_t colour)
{
    Trace *trace = g_new(Trace, 1);
    *trace =
        (Trace){.label = label, .colour = colour, .dots = g_array_new(FALSE, FALSE, sizeof(Dot))};
    g_ptr_array_add(panel->traces, trace);
    return trace;
}

Trace *panel_add_variant(Panel *panel, const Column *column)
{
    Trace *trace = panel_add_trace(panel, column->label, column->index);
    trace->column = column;
    return trace;
}

void panel_add_tile(Panel *panel, Tile tile)
{
    if (isfinite(tile.z))
        g_array_append_vals(panel->tiles, &tile, 1);
}

void panel_add_event(Panel *panel, double x, const char *label)
{
    enum { MOST_AT_ONCE = 2 };
    add_rule(panel->events, (Rule){.at = x, .label = label}, MOST_AT_ONCE);
}

void panel_add_events(Panel *panel, const Column *column)
{
    enum { MOST_MARKED = 200 }; /* more than the gallery keeps, so that it knows when it cuts */
    const VariantRecord *variant = column->variant;
    for (size_t i = 0; i < variant->event_count && panel->events->len < MOST_MARKED; i++)
        panel_add_event(panel, variant->events[i].time, variant->events[i].description);
}

void trace_add(Trace *trace, double x, double y)
{
    trace_add_estimate(trace, x, (Estimate){y, NAN, NAN, 1});
}

void trace_add_estimate(Trace *trace, double x, Estimate estimate)
{
    g_array_append_vals(trace->dots, &(Dot){x, estimate.mean, estimate.low, estimate.high, false},
                        1);
}

/* A slope from one wide point to the next would show an effect before its cause. */
static void add_steps(Trace *trace, const VariantRecord *variant, const SeriesRecord *series)
{
    const double width = variant->point_width;
    for (size_t i = 0; i < series->count; i++) {
        const PointRecord *point = &series->points[i];
        const Estimate estimate = {point->mean, point->min, point->max, 1};
        const bool has_next = i + 1 < series->count;
        const bool touches_next = has_next && point[1].x - point->x < 1.5 * width;
        const double end = touches_next ? point[1].x : fmin(point->x + width, variant->duration);
        trace_add_estimate(trace, point->x, estimate);
        trace_add_estimate(trace, end, estimate);
        if (has_next && !touches_next)
            trace_add(trace, end, NAN);
    }
}

static void add_slopes(Trace *trace, double width, const SeriesRecord *series)
{
    size_t lone = 0;
    for (size_t i = 0; i < series->count; i++) {
        const PointRecord *point = &series->points[i];
        const Estimate estimate = {point->mean, point->min, point->max, 1};
        trace_add_estimate(trace, point->x, estimate);
        const bool is_last = i + 1 == series->count;
        if (series->is_curve || (!is_last && point[1].x - point->x < 1.5 * width))
            continue;
        /* With no neighbour, as after a single burst, it needs its own width to be seen. */
        if (i == 0 || point->x - point[-1].x > 1.5 * width) {
            trace_add_estimate(trace, point->x + width, estimate);
            lone++;
        }
        if (!is_last)
            trace_add(trace, point->x + width, NAN);
    }
    trace->has_markers |= 4 * lone > series->count;
}

void trace_add_series(Trace *trace, const Column *column, const SeriesRecord *series)
{
    enum { MOST_STEPS = 120 };
    const VariantRecord *variant = column->variant;
    if (!series)
        return;
    if (!series->is_curve && variant->duration <= MOST_STEPS * variant->point_width)
        add_steps(trace, variant, series);
    else
        add_slopes(trace, variant->point_width, series);
}

static bool lacks_an_upper_end(const Trace *trace)
{
    for (guint i = 0; i < trace->dots->len; i++) {
        const Dot *dot = &g_array_index(trace->dots, Dot, i);
        if (!isnan(dot->low) && isnan(dot->high))
            return true;
    }
    return false;
}

const char *chart_describe_intervals(const Chart *chart)
{
    for (guint p = 0; p < chart->panels->len; p++) {
        const Panel *panel = chart->panels->pdata[p];
        for (guint t = 0; t < panel->traces->len; t++)
            if (lacks_an_upper_end(panel->traces->pdata[t]))
                return "With 95% intervals. One that stops at its point has no known upper end.";
    }
    return "With 95% intervals.";
}
