/* Latency by percentile, over the whole run. */
#include "report/charts/by_metric.h"

static void add_tail(ChartList *chart_list, const VariantComparison *comparison,
                     const char *workload)
{
    Chart *chart = chart_list_add(
        chart_list,
        (Chart){.name = arena_printf(chart_list->arena, "tail-%s", workload),
                .title = arena_printf(chart_list->arena, "Latency by percentile (%s)", workload),
                .caption =
                    "The mean of each replication's percentile, shaded from the lowest to the "
                    "highest; the table pools their requests instead. Timeouts cut the tail short, "
                    "and rejected "
                    "requests are left out.",
                .x = {"Percentile", .is_percentile = true},
                .y = {"Latency", UNIT_SECONDS, .is_log = true}});
    for (size_t i = 0; i < comparison->column_count; i++) {
        const Column *column = &comparison->columns[i];
        Trace *trace = panel_add_variant(chart_add_panel(chart, column), column);
        trace_add_curve(trace, column_series(column, "%s.latency_tail", workload));
        const double cut_short = column_mean(column, "%s.timed_out_share", workload) +
                                 column_mean(column, "%s.unfinished_share", workload);
        const double rejected = column_mean(column, "%s.rejected_share", workload);
        for (guint d = 0; d < trace->points->len; d++) {
            DataPoint *point = &g_array_index(trace->points, DataPoint, d);
            point->is_lower_bound = latency_is_lower_bound(point->x, cut_short, rejected);
        }
    }
}

/* Whether some variant's slowest requests take over twice as long as its median. */
static bool has_tail(const VariantComparison *comparison, const char *workload)
{
    for (size_t i = 0; i < comparison->column_count; i++) {
        const SeriesRecord *tail =
            column_series(&comparison->columns[i], "%s.latency_tail", workload);
        if (tail && tail->points[tail->count - 1].mean > 2 * tail->points[0].mean)
            return true;
    }
    return false;
}

static void add(ChartList *chart_list, const VariantComparison *comparison)
{
    static const char *const percentiles[] = {"latency_p9", "latency_max", NULL};
    for (const ComponentRecord *component = comparison->components;
         component < comparison->components + comparison->component_count; component++)
        if (chart_list_table_has(chart_list, component->name, percentiles) &&
            has_tail(comparison, component->name))
            add_tail(chart_list, comparison, component->name);
}

const ChartMaker CHARTS_TAIL = {.order = 50, .add = add};
