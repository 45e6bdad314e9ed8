/* The chance that a replicated tier's answer is stale, by the time since the write: the curve of
 * probabilistically bounded staleness. */
#include "report/charts/chart.h"

static void add_by_age(ChartList *chart_list, const VariantComparison *comparison, const char *tier)
{
    Arena *arena = chart_list->arena;
    Chart *chart = chart_list_add(
        chart_list,
        (Chart){.name = arena_printf(arena, "staleness-%s", tier),
                .title = arena_printf(arena, "Stale reads by time since the write (%s)", tier),
                .caption = "A stale read misses a write that was acknowledged before it began. "
                           "Whiskers reach the lowest and highest replication. The first point "
                           "includes all earlier reads.",
                .kind = CHART_POINTS,
                .x = {.title = "Time since the key's last acknowledged write",
                      .unit = UNIT_SECONDS,
                      .is_log = true},
                .y = {.title = "Stale reads", .unit = UNIT_SHARE}});
    bool any_is_stale = false;
    for (size_t i = 0; i < comparison->column_count; i++) {
        const Column *column = &comparison->columns[i];
        const SeriesRecord *curve = column_series(column, "%s.stale_by_age", tier);
        trace_add_curve(panel_add_variant(chart_add_panel(chart, column), column), curve);
        for (size_t p = 0; curve && p < curve->count; p++)
            any_is_stale |= curve->points[p].mean > 0;
    }
    if (!any_is_stale)
        g_ptr_array_remove(chart_list->charts, chart);
}

static void add(ChartList *chart_list, const VariantComparison *comparison)
{
    static const char *const metrics[] = {"stale_reads", NULL};
    const ComponentRecord *end = comparison->components + comparison->component_count;
    bool is_in_table = false;
    for (const ComponentRecord *component = comparison->components; component < end; component++)
        is_in_table |= chart_list_table_has(chart_list, component->name, metrics);
    for (const ComponentRecord *component = comparison->components; is_in_table && component < end;
         component++)
        if (component_is(component, "quorum") || component_is(component, "raft"))
            add_by_age(chart_list, comparison, component->name);
}

const ChartMaker CHARTS_STALENESS = {.order = 45, .add = add};
