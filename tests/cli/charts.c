/* The data of the charts that stored runs call for. */
#include "report/charts/chart_list.h"
#include "report/draw/figure.h"
#include "support/scratch.h"
#include "support/stored_runs.h"

#include <math.h>
#include <string.h>

/* The charts of the last run in r.db. */
typedef struct Charts {
    Arena *arena;
    Results *results;
    VariantComparison comparison;
    ChartList *chart_list;
} Charts;

static Charts *charts_read(void)
{
    Charts *charts = g_new0(Charts, 1);
    g_autofree char *path = scratch_path("r.db");
    charts->arena = arena_create();
    charts->results = results_open(path, ACCESS_READ, NULL);
    cr_assert_not_null(charts->results);
    const RunRecord *run =
        results_read_run(charts->results, charts->arena, results_last_run(charts->results));
    charts->comparison = comparison_make(charts->results, charts->arena, run);
    charts->chart_list = chart_list_create(&charts->comparison);
    return charts;
}

static Charts *charts_of(const char *scenario)
{
    g_free(store_run(scenario));
    return charts_read();
}

static void charts_destroy(Charts *charts)
{
    chart_list_destroy(charts->chart_list);
    results_close(charts->results);
    arena_destroy(charts->arena);
    g_free(charts);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Charts, charts_destroy)

static const Chart *headline_of(const Charts *charts)
{
    cr_assert_gt(charts->chart_list->charts->len, 0);
    return charts->chart_list->charts->pdata[0];
}

static const Chart *find_chart(const Charts *charts, const char *name)
{
    for (guint i = 0; i < charts->chart_list->charts->len; i++) {
        const Chart *chart = charts->chart_list->charts->pdata[i];
        if (g_str_equal(chart->name, name))
            return chart;
    }
    return NULL;
}

static const PanelSpec *panel_of(const Charts *charts, const char *name, guint index)
{
    const Chart *chart = find_chart(charts, name);
    cr_assert(chart && index < chart->panels->len, "%s has no panel %u", name, index);
    return chart->panels->pdata[index];
}

static const GArray *dots_of(const PanelSpec *panel)
{
    cr_assert_gt(panel->traces->len, 0);
    return ((const Trace *)panel->traces->pdata[0])->points;
}

static const DataPoint *step_at(const PanelSpec *panel, double time)
{
    const GArray *points = dots_of(panel);
    guint index = 0;
    while (index + 1 < points->len && g_array_index(points, DataPoint, index + 1).x <= time)
        index++;
    return &g_array_index(points, DataPoint, index);
}

Test(headline, is_the_gate_that_separates_the_variants_zoomed_in_on_its_spike)
{
    g_autoptr(Charts) charts = charts_of(SMALL_STAMPEDE);
    const Chart *chart = headline_of(charts);
    cr_expect_str_eq(chart->name, "load-db");
    /* Every read misses for 200ms. With a cure, one fetch falls in a window of 100ms. */
    cr_expect_str_eq(chart->title, "db.peak_rate fails its gate in 'plain' (1,000/s), and passes "
                                   "in 'single-flight' (10/s) and 'serve-stale' (10/s)");
    const Figure *figure = figure_make(charts->arena, chart);
    cr_expect(figure->focus.min < 10 && figure->focus.max > 10.2);
    cr_expect_lt(figure->focus.max - figure->focus.min, 3);
    cr_expect(figure->x.from == 0 && figure->x.to == 15);
    cr_assert_eq(figure->panel_count, 3, "each variant has a panel, so no line hides another");
    for (size_t i = 0; i < figure->panel_count; i++)
        cr_expect(figure->panels[i].series_count == 1 && figure->panels[i].column->index == i);
}

#define STEADY_LOAD                                                                                \
    "duration: 4s\nreplications: 3\n"                                                              \
    "workloads: {w: {to: s, rate: 100/s, arrivals: constant, timeout: 50ms}}\n"                    \
    "tiers: {s: {kind: store, service_time: 1ms}}\n"

Test(headline, is_bars_for_a_steady_metric_and_keeps_lower_bounds)
{
    g_autoptr(Charts) charts =
        charts_of(STEADY_LOAD "variants: {fast: {}, slow: {s.service_time: 80ms}}\n"
                              "gates: [w.rate < 500/s, w.latency_mean < 10ms]\n");
    const Chart *chart = headline_of(charts);
    cr_expect_str_eq(chart->title,
                     "w.latency_mean fails its gate in 'slow' (≥50ms), and passes in 'fast' (1ms)");
    cr_expect_eq(charts->chart_list->charts->len, 1, "all else is flat");
    const Panel *panel = figure_make(charts->arena, chart)->panels;
    cr_assert_eq(panel->box_count, 2);
    cr_expect_str_eq(panel->boxes[1].value, "≥50ms, fail");
    for (size_t i = 0; i < panel->box_count; i++)
        cr_expect_eq(panel->boxes[i].column, &charts->comparison.columns[i]);
}

Test(headline, says_why_a_value_within_the_limit_fails)
{
    g_autoptr(Charts) charts =
        charts_of("duration: 4s\nreplications: 2\ngates: [w.latency_p99 < 50ms]\n"
                  "workloads: {w: {to: gate, rate: 1000/s, arrivals: constant}}\n"
                  "tiers: {gate: {kind: limiter, limit: 2000/s, next: s}, s: {kind: store, "
                  "service_time: 1ms}}\n"
                  "variants: {open: {}, rejecting: {gate.limit: 100/s}}\n");
    expect_text(headline_of(charts)->title,
                "fails its gate in 'rejecting' (1ms but judged as infinite)");
    const Panel *panel = figure_make(charts->arena, headline_of(charts))->panels;
    cr_expect_str_eq(panel->boxes[0].value, "1ms, pass");
    cr_expect_str_eq(panel->boxes[1].value, "1ms but judged as infinite, fail");
}

Test(headline, is_the_gate_that_most_variants_fail_and_names_what_passing_costs)
{
    g_autoptr(Process) process =
        HERDSIM("run", "partition-3-2", "--set", "replications=25", "--db", "r.db");
    expect_status(process, 0);
    g_autoptr(Charts) charts = charts_read();
    cr_expect_str_eq(headline_of(charts)->name, "stale-reads-three");
    expect_text(headline_of(charts)->title, "; but two.success@split is 0% in 'majority'");
}

Test(headline, without_gates_is_what_differs_or_else_the_load)
{
    g_autoptr(Charts) differing =
        charts_of(STEADY_LOAD
                  "variants: {a: {}, b: {s.service_time: 5ms}}\nshow: [s.rate, w.latency_mean]\n");
    cr_expect_str_eq(headline_of(differing)->title,
                     "w.latency_mean ranges from 1ms in 'a' to 5ms in 'b'");
    g_autoptr(Charts) alone = charts_of(STEADY_LOAD);
    cr_expect_str_eq(headline_of(alone)->title, "s.rate is 100/s");
}

Test(headline, of_a_sweep_is_its_map_and_no_line_joins_its_points)
{
    g_autoptr(Charts) charts = charts_of(
        STEADY_LOAD "sweep: {w.rate: [100/s, 200/s, 300/s, 400/s, 500/s], s.nodes: [1, 2]}\n"
                    "gates: [s.rate < 350/s]\n");
    cr_expect_str_eq(headline_of(charts)->name, "sweep-map");
    cr_expect_str_eq(headline_of(charts)->title, "The gates pass at 6 of the sweep's 10 points");
    const Figure *figure = figure_make(charts->arena, find_chart(charts, "sweep-s-rate"));
    const PlotSeries *series = figure->panels->series_list;
    cr_expect(series->colour != palette_category("pass", 0) &&
              series->colour != palette_category("fail", 0));
    cr_expect(series->is_points && series->width == 0 && !series->has_band && series->count == 5);
}

Test(headline, of_a_solve_is_the_gate_that_limits_it)
{
    g_free(scratch_write("s.yaml", STEADY_LOAD "gates: [w.rate < 500/s, s/max.rate < 60/s]\n"));
    g_autoptr(Process) process = HERDSIM("solve", "s.yaml", "--min", "s.nodes=1..4", "--set",
                                         "s.placement=round-robin", "--db", "r.db");
    expect_status(process, 0);
    g_autoptr(Charts) charts = charts_read();
    cr_expect_str_eq(headline_of(charts)->name, "solve-s-max-rate");
    cr_expect_str_eq(headline_of(charts)->title, "The least s.nodes found to pass is 2");
}

Test(steps, mark_timeouts_as_lower_bounds_and_events_as_their_variants)
{
    g_autoptr(Charts) charts = charts_of(
        STEADY_LOAD "events: {stall: {at: 2s, slow: s, by: 100x, for: 1s}}\n"
                    "variants: {a: {}, b: {w.timeout: 1s}}\ngates: [w.worst_p99 < 10ms]\n");
    const PanelSpec *impatient = panel_of(charts, "latency-w", 0);
    const PanelSpec *patient = panel_of(charts, "latency-w", 1);
    cr_expect_not(step_at(impatient, 1.5)->is_lower_bound);
    cr_expect(step_at(impatient, 2.5)->is_lower_bound);
    cr_expect_not(step_at(patient, 2.5)->is_lower_bound);
    cr_expect_eq(g_array_index(impatient->events, ReferenceLine, 0).columns, 1);
    cr_expect_eq(g_array_index(patient->events, ReferenceLine, 0).columns, 2);
}

Test(steps, draw_one_replications_spike_and_not_a_mean_that_none_had)
{
    /* The key expires once, between 5s and 15s, and every read then misses for 500ms. */
    g_autoptr(Charts) charts = charts_of(
        "duration: 16s\nwindow: 100ms\nreplications: 5\ngates: [db.peak_rate < 500/s]\n"
        "workloads: {w: {to: cache, rate: 1000/s, arrivals: constant, keys: {count: 1}}}\n"
        "tiers:\n  cache: {kind: cache, ttl: 10s, ttl_jitter: 50%, start: filled, next: db}\n"
        "  db: {kind: store, service_time: 500ms}\n");
    const PanelSpec *panel = panel_of(charts, "load-db", 0);
    double highest = 0;
    for (guint i = 0; i < dots_of(panel)->len; i++)
        highest = fmax(highest, g_array_index(dots_of(panel), DataPoint, i).y);
    cr_expect_float_eq(highest, 1000, 1e-6);
    const PlotSeries *series = figure_make(charts->arena, headline_of(charts))->panels->series_list;
    cr_expect(series->has_band && series->band_colour == COLOUR_BAND,
              "the other replications' spikes do not look like the line");
}

Test(steps, have_the_outcomes_and_lower_bounds_of_replication_1_alone)
{
    /* The key expires once, between 5s and 15s, and the reads of the next 400ms time out. */
    g_autoptr(Charts) charts =
        charts_of("duration: 16s\nwindow: 200ms\nreplications: 5\ngates: [w.success > 99.9%, "
                  "w.worst_p99 < 10ms]\n"
                  "workloads: {w: {to: cache, rate: 5000/s, arrivals: constant, keys: {count: 1}, "
                  "timeout: 100ms}}\n"
                  "tiers:\n  cache: {kind: cache, ttl: 10s, ttl_jitter: 50%, start: filled, "
                  "read_policy: read-through, coalesce: node, next: db}\n"
                  "  db: {kind: store, service_time: 500ms}\n");
    const SeriesRecord *success = column_first_series(charts->comparison.columns, "w.success");
    size_t outages = 0;
    for (const PointRecord *point = success->points; point < success->points + success->count;
         point++) {
        outages += point->mean == 0;
        cr_expect_float_eq(step_at(panel_of(charts, "outcomes-w", 0), point->x)->y, point->mean,
                           1e-9);
        if (point->mean == 0 || point->mean == 1)
            cr_expect_eq(step_at(panel_of(charts, "latency-w", 0), point->x)->is_lower_bound,
                         point->mean == 0, "at %gs", point->x);
    }
    cr_expect_gt(outages, 0);
}

Test(steps, have_the_mean_outcomes_if_only_later_replications_fail)
{
    g_free(store_run(
        STEADY_LOAD
        "events: {stall: {at: 2s, slow: s, by: 100x, for: 1s}}\ngates: [w.success > 99%]\n"));
    g_free(query("r.db", "UPDATE stored_samples SET value = 1 WHERE replication = 1 AND metric IN "
                         "(SELECT id FROM stored_metrics WHERE name = 'w.success')"));
    g_autoptr(Charts) charts = charts_read();
    expect_text(headline_of(charts)->caption, "The mean over the replications");
}

Test(steps, reach_a_peak_that_is_briefer_than_a_step_and_place_its_phase)
{
    g_autoptr(Charts) charts = charts_of(
        "duration: 1h\nwindow: 100ms\nreplications: 1\nphases: {early: [0s, 10m], late: [20m, "
        "1h]}\n"
        "workloads: {w: {to: s, rate: 0/s, arrivals: constant}}\ntiers: {s: {kind: store}}\n"
        "events: {burst: {at: 30m, set: {w.rate: 1000/s}, for: 300ms}}\ngates: [s.peak_rate@late < "
        "500/s]\n");
    cr_assert_gt(charts->comparison.columns->variant->point_width, 1);
    cr_expect_float_eq(step_at(panel_of(charts, "load-s", 0), 1800.1)->y, 1000, 10);
    expect_text(headline_of(charts)->caption, "Phase 'late' is from 20m to 1h.");
}

/* The total length of a row's tiles whose category has this name, or of all its tiles for NULL. */
static double covered(const Chart *chart, guint panel, size_t row, const char *category)
{
    const GArray *tiles = ((const PanelSpec *)chart->panels->pdata[panel])->tiles;
    double length = 0;
    for (guint i = 0; i < tiles->len; i++) {
        const Tile *tile = &g_array_index(tiles, Tile, i);
        if (tile->row == row &&
            (!category || g_str_equal(chart->z.categories[(size_t)tile->z], category)))
            length += tile->to - tile->from;
    }
    return length;
}

Test(ring, moves_only_the_new_nodes_arcs_and_as_many_keys_as_were_measured)
{
    enum { BEFORE, AFTER, MOVED, KEYS = 100000 };
    g_autoptr(Charts) charts =
        charts_of("duration: 2s\nreplications: 1\nshow: [s.remap_fraction]\n"
                  "workloads: {w: {to: s, rate: 100/s, keys: {count: 100000}}}\n"
                  "tiers: {s: {kind: store, nodes: 4, placement: {scheme: ring, vnodes: 8}}}\n"
                  "events: {grow: {at: 1s, join: s}}\n");
    const Chart *ring = find_chart(charts, "ring-s");
    cr_assert_not_null(ring);
    cr_expect_float_eq(covered(ring, 0, BEFORE, NULL), 1, 1e-9);
    cr_expect_float_eq(covered(ring, 0, AFTER, NULL), 1, 1e-9);
    cr_expect_eq(covered(ring, 0, BEFORE, "s/4"), 0);
    const double moved = covered(ring, 0, MOVED, NULL);
    cr_expect_float_eq(covered(ring, 0, MOVED, "s/4"), moved, 1e-9);
    cr_expect_float_eq(covered(ring, 0, AFTER, "s/4"), moved, 1e-9);
    cr_expect_float_eq(column_mean(charts->comparison.columns, "s.remap_fraction"), moved,
                       3 * sqrt(moved * (1 - moved) / KEYS));
}

Test(timeline, shows_partitions_crashes_leaders_and_who_answered_stale_reads)
{
    g_autoptr(Charts) charts = charts_of(
        "duration: 12s\nreplications: 2\ngates: [db.linearizable == 1]\nworkloads:\n"
        "  w: {to: db, via: [0, 1], rate: 200/s, write_share: 100%, keys: {count: 2}}\n"
        "  r: {to: db, via: [2], rate: 500/s, keys: {count: 2}}\n"
        "tiers: {db: {kind: raft, nodes: 3, first_leader: 2, network: 1ms, read_policy: local}}\n"
        "events:\n  split: {at: 1s, partition: db, sides: 2|1, for: 9s}\n"
        "  loss: {at: 11s, crash: db/1, for: 500ms}\n");
    const Chart *chart = headline_of(charts);
    cr_assert_str_eq(chart->name, "timeline-db");
    cr_expect_eq(covered(chart, 0, 0, "partitioned: side 1"), 9);
    cr_expect_eq(covered(chart, 0, 2, "partitioned: side 2"), 9);
    cr_expect_eq(covered(chart, 0, 1, "down"), 0.5);
    cr_expect_eq(covered(chart, 0, 1, "up"), 2.5);
    cr_expect_geq(covered(chart, 0, 2, "claims to be leader"), 1);
    cr_expect_gt(covered(chart, 0, 2, "answers stale reads"), 1);
    cr_expect_eq(covered(chart, 0, 0, "answers stale reads"), 0, "no client reads there");

    g_free(query("r.db", "DELETE FROM stored_series WHERE name LIKE '%.state' OR "
                         "name LIKE '%.stale'"));
    g_autoptr(Charts) older = charts_read();
    expect_text(headline_of(older)->caption, "recorded only the leaders");
    cr_expect_geq(covered(headline_of(older), 0, 2, "claims to be leader"), 1);
}

static double highest_of(const PanelSpec *panel)
{
    double highest = 0;
    for (guint i = 0; i < dots_of(panel)->len; i++)
        highest = fmax(highest, g_array_index(dots_of(panel), DataPoint, i).high);
    return highest;
}

/* Writes that fail under write-all still reach one side, which is not linearizable. But no read
 * misses a write that was acknowledged. */
Test(staleness, by_age_has_stale_reads_only_where_the_table_does)
{
    g_autoptr(Charts) charts =
        charts_of("duration: 6s\nreplications: 2\nshow: [w.stale_reads]\n"
                  "workloads: {w: {to: db, rate: 1000/s, write_share: 30%, keys: {count: 20}, "
                  "timeout: 100ms}}\n"
                  "tiers: {db: {kind: quorum, nodes: 3, n: 3, r: 1, network: 1ms}}\n"
                  "events: {split: {at: 1s, partition: db, sides: 2|1, for: 4s}}\n"
                  "variants: {write-all: {db.w: all}, write-one: {db.w: 1}}\n");
    const Column *write_all = charts->comparison.columns;
    cr_assert_eq(column_mean(write_all, "db.linearizable"), 0);
    cr_assert_eq(column_mean(write_all, "w.stale_reads"), 0);
    cr_expect_eq(highest_of(panel_of(charts, "staleness-db", 0)), 0);
    cr_expect_gt(highest_of(panel_of(charts, "staleness-db", 1)), 0);
}

Test(bucket, drains_at_the_excess_rate_and_refills_at_the_limit)
{
    g_autoptr(Charts) charts = charts_of(
        "duration: 30s\nreplications: 2\n"
        "workloads: {w: {to: gate, rate: 0/s, arrivals: constant}}\n"
        "tiers: {gate: {kind: limiter, limit: 10/s, burst: 100}}\nevents:\n"
        "  flood: {at: 5s, set: {w.rate: 30/s}, for: 10s}\n  reset: {at: 20s, restart: gate}\n");
    const PanelSpec *panel = panel_of(charts, "tokens-gate", 0);
    cr_expect_eq(step_at(panel, 4.5)->y, 100);
    /* Each step is the lowest level in its second, to within the token of one request. */
    cr_expect_float_eq(step_at(panel, 6.5)->y, 100 - 2 * (30 - 10), 1);
    cr_expect_float_eq(step_at(panel, 12.5)->y, 0, 1);
    cr_expect_float_eq(step_at(panel, 18.5)->y, 3 * 10, 1.5);
    cr_expect_eq(step_at(panel, 21.5)->y, 100, "a restart makes the bucket as good as new");
}
