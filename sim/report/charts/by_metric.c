/* The charts that need only a metric's name. */
#include "report/charts/chart.h"

#include <math.h>

enum { MOST_BANDS = 8 };

static bool is_crowded(const Panel *panel)
{
    if (panel->traces->len <= MOST_BANDS)
        return false;
    const Trace *first = panel->traces->pdata[0];
    for (guint t = 1; t < panel->traces->len; t++) {
        const VariantRecord *variant = ((const Trace *)panel->traces->pdata[t])->column->variant;
        if (variant->point_width != first->column->variant->point_width)
            return false;
    }
    return true;
}

/* The lowest and highest of any trace's series at each point, with the highest for its mean. */
static SeriesRecord range_of_all(Arena *arena, const Panel *panel, const char *metric)
{
    const double width = ((const Trace *)panel->traces->pdata[0])->column->variant->point_width;
    GArray *points = g_array_new(FALSE, FALSE, sizeof(PointRecord));
    for (guint t = 0; t < panel->traces->len; t++) {
        const Column *column = ((const Trace *)panel->traces->pdata[t])->column;
        const SeriesRecord *series = column_series(column, "%s", metric);
        for (const PointRecord *own = series->points; own < series->points + series->count; own++) {
            const guint index = (guint)lround(own->x / width);
            while (points->len <= index)
                g_array_append_vals(points, &(PointRecord){points->len * width, NAN, NAN, NAN}, 1);
            PointRecord *all = &g_array_index(points, PointRecord, index);
            all->min = fmin(all->min, own->min);
            all->mean = all->max = fmax(all->max, own->max);
        }
    }
    SeriesRecord range = {0};
    range.points = arena_adopt_array(arena, points, &range.count);
    return range;
}

/* Many bands hide each other and the lines, so one behind them all takes their place. */
static void merge_bands(Arena *arena, Panel *panel, const char *metric)
{
    const SeriesRecord range = range_of_all(arena, panel, metric);
    const Column *longest = ((const Trace *)panel->traces->pdata[0])->column;
    for (guint t = 0; t < panel->traces->len; t++) {
        const Trace *trace = panel->traces->pdata[t];
        if (trace->column->variant->duration > longest->variant->duration)
            longest = trace->column;
        for (guint i = 0; i < trace->dots->len; i++)
            g_array_index(trace->dots, Dot, i).low = g_array_index(trace->dots, Dot, i).high = NAN;
    }
    Trace *backdrop = panel_add_trace(panel, "range of all", 0);
    backdrop->is_backdrop = true;
    trace_add_series(backdrop, longest, &range);
}

Chart *gallery_add_series(Gallery *gallery, const char *metric, const char *title,
                          const char *y_title)
{
    const Comparison *comparison = gallery->comparison;
    Chart *chart = gallery_add(
        gallery,
        (Chart){.name = metric,
                .title = title,
                .caption = arena_printf(gallery->arena,
                                        "%s. Lines are means over the replications; shading "
                                        "reaches the lowest and highest window of any.",
                                        metric),
                .x = AXIS_TIME,
                .y = {.title = y_title}});
    Panel *panel = chart_add_panel(chart, NULL);
    for (size_t i = 0; i < comparison->column_count; i++) {
        const Column *column = &comparison->columns[i];
        const SeriesRecord *series = column_series(column, "%s", metric);
        if (!series)
            continue;
        chart->y.unit = series->unit;
        trace_add_series(panel_add_variant(panel, column), column, series);
        panel_add_events(panel, column);
    }
    if (is_crowded(panel))
        merge_bands(gallery->arena, panel, metric);
    chart_add_gates(chart, comparison, metric);
    return chart;
}

const char *const *gallery_variant_names(const Gallery *gallery)
{
    const Comparison *comparison = gallery->comparison;
    const char **names = ARENA_NEW(gallery->arena, const char *, comparison->column_count + 1);
    for (size_t i = 0; i < comparison->column_count; i++)
        names[i] = comparison->columns[i].label;
    return names;
}

Chart *gallery_add_bars(Gallery *gallery, const char *const *metrics, const char *title,
                        const char *y_title)
{
    const Comparison *comparison = gallery->comparison;
    Chart *chart = gallery_add(gallery, (Chart){.name = metrics[0],
                                                .title = title,

                                                .kind = CHART_BARS,
                                                .x = {.categories = gallery_variant_names(gallery)},
                                                .y = {.title = y_title}});
    Panel *panel = chart_add_panel(chart, NULL);
    for (size_t m = 0; metrics[m]; m++) {
        Trace *trace = panel_add_trace(panel, metrics[m], m);
        for (size_t i = 0; i < comparison->column_count; i++) {
            const MetricRecord *metric = column_metric(&comparison->columns[i], "%s", metrics[m]);
            if (!metric)
                continue;
            chart->y.unit = metric->unit;
            trace_add_estimate(trace, (double)i, metric->estimate);
        }
        chart_add_gates(chart, comparison, metrics[m]);
    }
    chart->caption = chart_describe_intervals(chart);
    return chart;
}
