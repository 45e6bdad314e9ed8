/* A filter's false positives against its size. */
#include "report/charts/chart.h"

static void add_trade_off(ChartList *chart_list, const VariantComparison *comparison,
                          const ComponentRecord *filter)
{
    Arena *arena = chart_list->arena;
    Chart *chart = chart_list_add(
        chart_list,
        (Chart){
            .name = arena_printf(arena, "size-%s", filter->name),
            .title = arena_printf(arena, "False-positive rate by size (%s)", filter->name),
            .caption = "With 95% intervals. Lower and further left is better. A variant "
                       "that let nothing through is not "
                       "drawn.",
            .kind = CHART_POINTS,
            .x = {.title = "Size", .unit = UNIT_BYTES},
            .y = {.title = "False positives", .unit = UNIT_SHARE, .is_log = true},
        });
    PanelSpec *panel = chart_add_panel(chart, NULL);
    for (size_t i = 0; i < comparison->column_count; i++) {
        const Column *column = &comparison->columns[i];
        const MetricRecord *rate = column_metric(column, "%s.false_positive_rate", filter->name);
        if (!rate || !(rate->estimate.mean > 0))
            continue;
        Trace *trace = panel_add_variant(panel, column);
        trace->label = column->label;
        trace_add_estimate(trace, column_mean(column, "%s.bytes", filter->name), rate->estimate,
                           false);
    }
}

static void add(ChartList *chart_list, const VariantComparison *comparison)
{
    static const char *const metrics[] = {"false_positive_rate", "bytes", NULL};
    for (const ComponentRecord *component = comparison->components;
         component < comparison->components + comparison->component_count; component++) {
        const Extent sizes = comparison_extent(comparison, component->name, "bytes");
        if (component_is(component, "filter") && sizes.max > sizes.min &&
            chart_list_table_has(chart_list, component->name, metrics))
            add_trade_off(chart_list, comparison, component);
    }
}

const ChartMaker CHARTS_FILTERS = {.order = 30, .add = add};
