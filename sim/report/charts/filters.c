#include "report/account/episodes.h"
#include "report/charts/chart.h"

/* Whether the keys in some variant's filter grow or shrink by a tenth. */
static bool changes(const Comparison *comparison, const Part *filter)
{
    for (size_t i = 0; i < comparison->column_count; i++) {
        const Column *column = &comparison->columns[i];
        const SeriesRecord *fill = column_series(column, "%s.fill", filter->name);
        const double level = 0.9 * column_mean(column, "%s.fill", filter->name);
        if (episodes_find(column, fill, (Threshold){DIRECTION_BELOW, .level = level}).count > 0)
            return true;
    }
    return false;
}

static void add_trade(Gallery *gallery, const Comparison *comparison, const Part *filter)
{
    Arena *arena = gallery->arena;
    Chart *chart = gallery_add(
        gallery,
        (Chart){
            .name = arena_printf(arena, "size-%s", filter->name),
            .title = arena_printf(arena, "What the memory of %s buys", filter->name),
            .caption =
                "Lower and further left is better. A variant that let nothing through is not "
                "drawn.",
            .kind = CHART_LINES,
            .x = {.title = "Size", .unit = UNIT_BYTES},
            .y = {.title = "False positives", .unit = UNIT_SHARE, .is_log = true},
        });
    Panel *panel = chart_add_panel(chart, NULL);
    for (size_t i = 0; i < comparison->column_count; i++) {
        const Column *column = &comparison->columns[i];
        const MetricRecord *rate = column_metric(column, "%s.false_positive_rate", filter->name);
        if (!rate || !(rate->estimate.mean > 0))
            continue;
        Trace *trace = panel_add_variant(panel, column);
        trace->has_markers = true;
        trace_add(trace, column_mean(column, "%s.bytes", filter->name), rate->estimate.mean);
    }
}

static void add(Gallery *gallery, const Comparison *comparison)
{
    Arena *arena = gallery->arena;
    for (const Part *part = comparison->parts; part < comparison->parts + comparison->part_count;
         part++) {
        if (!part_is(part, "filter"))
            continue;
        gallery_add_series(gallery, arena_printf(arena, "%s.false_positive_rate", part->name),
                           arena_printf(arena, "False positives at %s", part->name),
                           "Share of reads of missing keys");
        if (comparison->column_count > 1)
            add_trade(gallery, comparison, part);
        if (changes(comparison, part))
            chart_add_limit(gallery_add_series(gallery, arena_printf(arena, "%s.fill", part->name),
                                               arena_printf(arena, "Keys in %s", part->name),
                                               "Multiple of its planned size"),
                            1, "sized_for");
    }
}

const ChartMaker CHARTS_FILTERS = {.order = 15, .add = add};
