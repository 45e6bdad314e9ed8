#include "report/charts/by_metric.h"

#include "report/phrases.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* How a series is presented. One that has no row is called by its own name. */
typedef struct SeriesWords {
    const char *metric;
    const char *file_stem;
    const char *title;
    const char *y_title;
} SeriesWords;

static const SeriesWords SERIES_WORDS[] = {
    {"rate", "load", "Load", "Requests"},
    {"queue_max", "queue", "Queue length", "Requests queued"},
    {"utilization", "utilization", "Utilization", "Busy workers"},
    {"wasted_work", "wasted-work", "Work for requests that had already timed out", "Service time"},
    {"success", "outcomes", "Request outcomes", "Requests"},
    {"goodput", "goodput", "Goodput", "Replies"},
    {"amplification", "amplification", "Attempts for each request", "Amplification"},
    {"latency_mean", "latency", "Mean latency", "Latency"},
    {"latency_p50", "latency", "p50 latency", "Latency"},
    {"latency_p90", "latency", "p90 latency", "Latency"},
    {"latency_p99", "latency", "p99 latency", "Latency"},
    {"stale_reads", "stale-reads", "Stale reads", "Stale reads"},
    {"hit_ratio", "hits", "Hit ratio", "Hit ratio"},
    {"stale_share", "expired", "Reads served from expired entries", "Reads"},
    {"herd_max", "herd", "Largest herd of fetches for one key", "Fetches"},
    {"stale_sets", "stale-sets", "Stale sets", "Stale sets in the step"},
    {"lost_writes", "lost-writes", "Lost writes", "Writes in the step"},
    {"dirty_max", "dirty", "Unsaved writes", "Keys"},
    {"fill", "fill", "Keys in the filter", "Fill"},
    {"false_positive_rate", "false-positives", "False-positive rate", "False positives"},
    {"admitted", "admitted", "Share of requests admitted", "Admitted"},
    {"admitted_rate", "admitted", "Rate admitted", "Requests"},
};

/* The metrics that are read from the series of another. */
static const char *const SOURCES[][2] = {
    {"peak_rate", "rate"},    {"worst_p99", "latency_p99"}, {"worst_success", "success"},
    {"recovered", "success"}, {"recovery_time", "success"},
};

typedef struct Layer {
    const char *label;
    const char *metric;
    size_t colour;
} Layer;

static const Layer OUTCOME_LAYERS[] = {
    {"ok", "success", 5},
    {"rejected", "rejected_share", 4},
    {"timed out", "timed_out_share", 1},
    {"failed", "failed_share", 8},
    {"unfinished", "unfinished_share", 3},
};

/* "db/max" and "rate" for "db/max.rate@outage". */
typedef struct MetricName {
    const char *owner;
    const char *base;
} MetricName;

static MetricName split_name(Arena *arena, const char *metric)
{
    const char *whole = metric_without_phase(arena, metric);
    const char *dot = strrchr(whole, '.');
    if (!dot)
        return (MetricName){"", whole};
    return (MetricName){arena_printf(arena, "%.*s", (int)(dot - whole), whole), dot + 1};
}

static bool is_latency(MetricName name)
{
    return g_str_has_prefix(name.base, "latency_");
}

const char *metric_series(Arena *arena, const char *metric)
{
    MetricName name = split_name(arena, metric);
    for (size_t i = 0; i < G_N_ELEMENTS(SOURCES); i++)
        if (g_str_equal(name.base, SOURCES[i][0]))
            name.base = SOURCES[i][1];
    return arena_printf(arena, "%s.%s", name.owner, name.base);
}

static int compare_numbers(const void *a, const void *b)
{
    const double difference = *(const double *)a - *(const double *)b;
    return (difference > 0) - (difference < 0);
}

/* How far apart the lowest and the highest of a point usually are. */
static double median_band(const SeriesRecord *series)
{
    g_autofree double *bands = g_new(double, series->count);
    for (size_t i = 0; i < series->count; i++)
        bands[i] = series->points[i].max - series->points[i].min;
    qsort(bands, series->count, sizeof *bands, compare_numbers);
    return bands[series->count / 2];
}

bool series_changes(const Comparison *comparison, const char *series)
{
    static const double MIN_VISIBLE = 0.05; /* of the axis */
    enum { BANDS_OF_NOISE = 3 };
    double top = 0;
    double largest_change = 0;
    for (size_t i = 0; i < comparison->column_count; i++) {
        const VariantRecord *variant = comparison->columns[i].variant;
        const SeriesRecord *own = column_series(&comparison->columns[i], "%s", series);
        if (!own)
            continue;
        Extent values = EXTENT_EMPTY;
        for (size_t p = 0; p < own->count; p++) {
            const PointRecord *point = &own->points[p];
            if (point->x < variant->warmup)
                continue;
            /* The mean of a point of several windows flattens a spike in one of them. */
            const bool is_wide = variant->point_width > variant->window;
            extent_add(&values, is_wide ? point->min : point->mean);
            extent_add(&values, is_wide ? point->max : point->mean);
        }
        top = fmax(top, values.max);
        if (values.max - values.min > BANDS_OF_NOISE * median_band(own))
            largest_change = fmax(largest_change, values.max - values.min);
    }
    return largest_change > MIN_VISIBLE * top;
}

const char *describe_value(const Column *column, const char *metric)
{
    if (!isnan(column_mean(column, "%s", metric)))
        return phrase_value(column->arena, column_metric(column, "%s", metric));
    const MetricName name = split_name(column->arena, metric);
    const bool never_recovers = g_str_equal(name.base, "recovery_time") &&
                                column_mean(column, "%s.recovered", name.owner) == 0;
    return never_recovers ? "no recovery" : "no value";
}

/* "12ms, pass", or "12ms" without a gate. */
static const char *describe_result(const Column *column, const char *metric)
{
    const GateRecord *gate = column_gate(column, metric);
    const char *verdict = gate ? verdict_name(gate->verdict) : NULL;
    const char *value = describe_value(column, metric);
    return verdict ? arena_printf(column->arena, "%s, %s", value, verdict) : value;
}

/* "plain: peak_rate@outage 900/s, fail". The chart's title names the metric's owner. */
static const char *title_panel(const Column *column, const char *metric)
{
    if (isnan(column_mean(column, "%s", metric)))
        return arena_printf(column->arena, "%s: %s", column->label,
                            describe_result(column, metric));
    const char *owner = split_name(column->arena, metric).owner;
    return arena_printf(column->arena, "%s: %s %s", column->label,
                        *owner ? metric + strlen(owner) + 1 : metric,
                        describe_result(column, metric));
}

static int compare_time(const void *time, const void *point)
{
    return compare_numbers(time, &((const PointRecord *)point)->x);
}

/* The point that starts at this time, or NULL. */
static const PointRecord *point_at(const SeriesRecord *series, double time)
{
    return bsearch(&time, series->points, series->count, sizeof(PointRecord), compare_time);
}

/* The highest in any replication. A share that is not stored is zero. */
static double share_at(const SeriesRecord *series, double time)
{
    const PointRecord *point = series ? point_at(series, time) : NULL;
    return point ? point->max : 0;
}

static void mark_lower_bounds(Trace *trace, const Column *column, MetricName name)
{
    const SeriesRecord *timed_out = column_series(column, "%s.timed_out_share", name.owner);
    const SeriesRecord *unfinished = column_series(column, "%s.unfinished_share", name.owner);
    const SeriesRecord *rejected = column_series(column, "%s.rejected_share", name.owner);
    /* One request that was cut short is enough to make a mean a lower bound. */
    const double quantile = isnan(metric_quantile(name.base)) ? 1 : metric_quantile(name.base);
    for (guint i = 0; i < trace->dots->len; i++) {
        Dot *dot = &g_array_index(trace->dots, Dot, i);
        const double cut_short = share_at(timed_out, dot->x) + share_at(unfinished, dot->x);
        dot->is_lower_bound =
            latency_is_lower_bound(quantile, cut_short, share_at(rejected, dot->x));
    }
}

/* Whether every variant that has the series also has replication 1's, which runs that were stored
 * in format 1 lack. */
static bool has_first_replication(const Comparison *comparison, const char *series)
{
    for (size_t i = 0; i < comparison->column_count; i++) {
        const Column *column = &comparison->columns[i];
        if (column_series(column, "%s", series) && !column_first_series(column, "%s", series))
            return false;
    }
    return true;
}

/* Replication 1's values, between the extremes of all. A mean would draw a spike that comes at a
 * different time in each replication as several low ones, which none of them had. */
static const SeriesRecord *first_among_all(const Column *column, MetricName name)
{
    const SeriesRecord *all = column_series(column, "%s.%s", name.owner, name.base);
    if (!all)
        return NULL;
    const SeriesRecord *first = column_first_series(column, "%s.%s", name.owner, name.base);
    PointRecord *points = ARENA_NEW(column->arena, PointRecord, first->count);
    for (size_t i = 0; i < first->count; i++) {
        const PointRecord *pooled = point_at(all, first->points[i].x);
        assert(pooled);
        points[i] = (PointRecord){pooled->x, first->points[i].mean, pooled->min, pooled->max};
    }
    SeriesRecord *series = arena_duplicate(column->arena, first, sizeof *first);
    series->points = points;
    return series;
}

static void add_traces(Chart *chart, Panel *panel, MetricName name, bool is_first)
{
    const Column *column = panel->column;
    if (chart->kind == CHART_AREAS) {
        for (size_t i = 0; i < G_N_ELEMENTS(OUTCOME_LAYERS); i++) {
            const Layer *layer = &OUTCOME_LAYERS[i];
            trace_add_steps(panel_add_trace(panel, layer->label, layer->colour), column,
                            column_series(column, "%s.%s", name.owner, layer->metric));
        }
        return;
    }
    Trace *trace = panel_add_variant(panel, column);
    trace_add_steps(trace, column,
                    is_first ? first_among_all(column, name)
                             : column_series(column, "%s.%s", name.owner, name.base));
    if (is_latency(name))
        mark_lower_bounds(trace, column, name);
}

static const char *explain_series(const Chart *chart, Arena *arena, MetricName name, bool is_first)
{
    Extent widths = EXTENT_EMPTY;
    for (guint i = 0; i < chart->panels->len; i++)
        extent_add(&widths, ((const Panel *)chart->panels->pdata[i])->column->variant->point_width);
    const bool is_areas = chart->kind == CHART_AREAS;
    return arena_printf(
        arena, "%s, in steps of %s%s.%s%s%s",
        is_first ? "Replication 1" : "The mean over the replications",
        widths.min < widths.max ? "up to " : "", unit_format(UNIT_SECONDS, widths.max).text,
        is_areas ? "" : " Shading reaches the lowest and highest of any replication.",
        is_areas || is_latency(name) ? " A request counts at its arrival." : "",
        is_latency(name) ? " Timeouts make latency a lower bound." : "");
}

static Chart describe_series(Arena *arena, const char *series)
{
    const MetricName name = split_name(arena, series);
    const char **metrics = ARENA_NEW(arena, const char *, 2);
    metrics[0] = series;
    Chart chart = {.name = series,
                   .title = series,
                   .kind = g_str_equal(name.base, "success") ? CHART_AREAS : CHART_STEPS,
                   .x = AXIS_TIME,
                   .y = {.title = name.base},
                   .metrics = metrics};
    for (size_t i = 0; i < G_N_ELEMENTS(SERIES_WORDS); i++) {
        const SeriesWords *words = &SERIES_WORDS[i];
        if (!g_str_equal(words->metric, name.base))
            continue;
        chart.name = arena_printf(arena, "%s-%s", words->file_stem, name.owner);
        chart.title = arena_printf(arena, "%s (%s)", words->title, name.owner);
        chart.y.title = words->y_title;
    }
    return chart;
}

/* A gate on recovery is not in the unit of the series that it is read from. */
static void add_gates_on_series(Chart *chart, const Comparison *comparison, const char *metric,
                                const char *series)
{
    if (g_str_equal(metric_series(comparison->arena, metric), series) &&
        !g_str_has_prefix(split_name(comparison->arena, metric).base, "recover"))
        chart_add_gates(chart, comparison, metric);
}

Chart *gallery_add_series(Gallery *gallery, const char *metric)
{
    const Comparison *comparison = gallery->comparison;
    Arena *arena = gallery->arena;
    const char *series = metric_series(arena, metric);
    const MetricName name = split_name(arena, series);
    Chart *chart = gallery_add(gallery, describe_series(arena, series));
    const bool is_first = chart->kind == CHART_STEPS && has_first_replication(comparison, series);
    const char *zeros = "";
    for (size_t i = 0; i < comparison->column_count; i++) {
        const Column *column = &comparison->columns[i];
        const MetricRecord *whole_run = column_metric(column, "%s", series);
        if (!whole_run)
            continue;
        chart->y.unit = whole_run->unit;
        Panel *panel = chart_add_time_panel(chart, column);
        panel->title = title_panel(column, metric);
        add_traces(chart, panel, name, is_first);
        /* A series that is zero throughout is not stored, and so neither are its gaps. */
        if (whole_run->estimate.mean == 0 && !column_series(column, "%s", series)) {
            panel->may_be_empty = column_gate(column, metric) != NULL;
            zeros = " A variant that is zero throughout is not drawn.";
        }
    }
    if (is_latency(name))
        chart_choose_scales(chart);
    chart->caption =
        arena_printf(arena, "%s%s", explain_series(chart, arena, name, is_first), zeros);
    /* Its own first, as gates at one level share a line and a label. */
    add_gates_on_series(chart, comparison, metric, series);
    for (size_t i = 0; i < comparison->row_count; i++)
        add_gates_on_series(chart, comparison, comparison->rows[i].metric, series);
    return chart;
}

Chart *gallery_add_bars(Gallery *gallery, const char *metric)
{
    const Comparison *comparison = gallery->comparison;
    Chart *chart = gallery_add(gallery, (Chart){.name = metric,
                                                .title = metric,
                                                .kind = CHART_BARS,
                                                .x = gallery_variant_axis(gallery),
                                                .y = {.title = metric}});
    Trace *trace = panel_add_trace(chart_add_panel(chart, NULL), NULL, 0);
    trace->texts = ARENA_NEW(gallery->arena, const char *, comparison->column_count);
    bool judges_worst = false;
    for (size_t i = 0; i < comparison->column_count; i++) {
        const Column *column = &comparison->columns[i];
        const MetricRecord *record = column_metric(column, "%s", metric);
        if (!record)
            continue;
        const GateRecord *gate = column_gate(column, metric);
        judges_worst |= gate && gate->worst_replication > 0;
        chart->y.unit = record->unit;
        trace->texts[trace->dots->len] = describe_result(column, metric);
        trace_add_estimate(trace, (double)i, record->estimate, record->at_least);
    }
    chart_add_gates(chart, comparison, metric);
    chart->caption =
        arena_printf(gallery->arena, "%s%s", chart_describe_intervals(chart, gallery->arena),
                     judges_worst ? " The gate judges the worst replication." : "");
    return chart;
}
