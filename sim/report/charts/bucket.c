/* The tokens in a limiter's bucket over time. */
#include "report/charts/by_metric.h"

static void add_level(ChartList *chart_list, const VariantComparison *comparison,
                      const char *limiter)
{
    Arena *arena = chart_list->arena;
    Chart *chart = chart_list_add(
        chart_list,
        (Chart){.name = arena_printf(arena, "tokens-%s", limiter),
                .title = arena_printf(arena, "Tokens in the bucket (%s)", limiter),
                .caption = "In replication 1. Each step is the lowest level within it, of "
                           "the emptiest bucket if there are several. Only variants with a "
                           "token bucket are drawn.",
                .kind = CHART_STEPS,
                .x = AXIS_TIME,
                .y = {.title = "Tokens", .unit = UNIT_NUMBER}});
    for (size_t i = 0; i < comparison->column_count; i++) {
        const Column *column = &comparison->columns[i];
        const SeriesRecord *levels = column_series(column, "%s.tokens", limiter);
        if (!levels)
            continue;
        Extent range = EXTENT_EMPTY;
        for (size_t p = 0; p < levels->count; p++)
            extent_add(&range, levels->points[p].mean);
        PanelSpec *panel = chart_add_time_panel(chart, column);
        panel->title = arena_printf(arena, "%s: %s to %s tokens", column->label,
                                    unit_format(UNIT_COUNT, round(range.min)).text,
                                    unit_format(UNIT_COUNT, round(range.max)).text);
        trace_add_steps(panel_add_variant(panel, column), column, levels);
    }
}

static void add(ChartList *chart_list, const VariantComparison *comparison)
{
    for (const ComponentRecord *component = comparison->components;
         component < comparison->components + comparison->component_count; component++)
        if (component_is(component, "limiter") &&
            series_changes(comparison,
                           arena_printf(chart_list->arena, "%s.tokens", component->name)))
            add_level(chart_list, comparison, component->name);
}

const ChartMaker CHARTS_BUCKET = {.order = 20, .add = add};
