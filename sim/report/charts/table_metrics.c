/* The charts of the table's metrics: one for each gate, and then one for each other row that
 * changes over time. */
#include "report/charts/by_metric.h"
#include "report/charts/headline.h"

/* The chart that already stands for a metric, or NULL. */
static Chart *find_chart(const Gallery *gallery, const char *metric)
{
    const char *series = metric_series(gallery->arena, metric);
    for (guint i = 0; i < gallery->charts->len; i++) {
        Chart *chart = gallery->charts->pdata[i];
        if (chart->metrics && g_strv_contains(chart->metrics, series))
            return chart;
    }
    return NULL;
}

static bool changes_over_time(const Gallery *gallery, const char *metric)
{
    return series_changes(gallery->comparison, metric_series(gallery->arena, metric));
}

static Chart *ensure_chart(Gallery *gallery, const char *metric)
{
    Chart *chart = find_chart(gallery, metric);
    if (chart)
        return chart;
    if (changes_over_time(gallery, metric))
        return gallery_add_series(gallery, metric);
    return gallery_add_bars(gallery, metric);
}

/* A gate that every variant passes decides nothing. */
static bool is_missed(const Comparison *comparison, const char *metric)
{
    for (size_t i = 0; i < comparison->column_count; i++) {
        const GateRecord *gate = column_gate(&comparison->columns[i], metric);
        if (gate && gate->verdict != VERDICT_PASS)
            return true;
    }
    return false;
}

static void add_gates(Gallery *gallery, const Comparison *comparison)
{
    /* A solve has a headline of its own, and has drawn its gates. */
    if (gallery->headline)
        return;
    const char *headline = headline_metric(comparison);
    if (headline) {
        gallery->headline = ensure_chart(gallery, headline);
    } else {
        headline = comparison_main_load(comparison);
        gallery->headline = gallery_add_series(gallery, headline);
    }
    /* The finding takes the title's place, so the caption says what is drawn. */
    Chart *chart = gallery->headline;
    if (chart->kind != CHART_BARS)
        chart->caption = arena_printf(gallery->arena, "%s. %s", chart->title, chart->caption);
    chart->title = headline_finding(comparison, headline);
    for (const Row *row = comparison->rows; row < comparison->rows + comparison->row_count; row++)
        if (!g_str_equal(row->metric, headline) && is_missed(comparison, row->metric))
            ensure_chart(gallery, row->metric);
}

/* Series that tell much the same, such as a workload's latencies, have one file name. */
static void add_if_new(Gallery *gallery, const char *metric)
{
    if (find_chart(gallery, metric) || !changes_over_time(gallery, metric))
        return;
    const Chart *chart = gallery_add_series(gallery, metric);
    const guint last = gallery->charts->len - 1;
    for (guint i = 0; i < last; i++) {
        if (g_str_equal(((const Chart *)gallery->charts->pdata[i])->name, chart->name)) {
            g_ptr_array_remove_index(gallery->charts, last);
            return;
        }
    }
}

static void add_other_rows(Gallery *gallery, const Comparison *comparison)
{
    for (size_t i = 0; i < comparison->row_count; i++)
        add_if_new(gallery, comparison->rows[i].metric);
    add_if_new(gallery, comparison_main_load(comparison));
}

const ChartMaker CHARTS_GATES = {.order = 10, .add = add_gates};
const ChartMaker CHARTS_OTHER_ROWS = {.order = 40, .add = add_other_rows};
