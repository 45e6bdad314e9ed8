#include "support/trial.h"

#include <math.h>

static const char STEADY[] =
    "duration: 10s\nreplications: 1\n"
    "workloads: {w: {to: db, rate: 100/s, arrivals: constant, keys: {count: 1}}}\n"
    "tiers: {db: {kind: store, service_time: 25ms}}";

Test(request_stats, a_completion_comes_before_a_timeout_at_the_same_instant)
{
    g_autoptr(Trial) trial =
        TRIAL(STEADY, "variants={just: {w.timeout: 25ms}, late: {w.timeout: 24.999999ms}}");
    expect_exactly(trial, "just", "w.success", 1);
    expect_exactly(trial, "late", "w.success", 0);
    cr_expect(trial_metric(trial, "late", "w.latency_p50")->at_least);
    cr_expect(!trial_metric(trial, "just", "w.latency_p50")->at_least);
}

Test(request_stats, what_the_drain_does_not_finish_is_unfinished_and_counts_in_latency)
{
    g_autoptr(Trial) trial =
        TRIAL(STEADY, "db.workers=1", "variants={default: {}, none: {drain: 0s}}");
    expect_exactly(trial, "default", "w.ok", 800);
    expect_exactly(trial, "default", "w.unfinished", 200);
    expect_exactly(trial, "default", "w.latency_max", 20 - 7.99);
    expect_exactly(trial, "none", "w.ok", 400);
    cr_expect(trial_metric(trial, "default", "w.latency_mean")->at_least);
    cr_expect(!trial_metric(trial, "default", "w.latency_p50")->at_least);
}

Test(request_stats, the_warmup_is_left_out)
{
    g_autoptr(Trial) trial =
        TRIAL(STEADY, "warmup=2.5s", "limp={at: 0s, slow: db, by: 10x, for: 2.5s}");
    expect_exactly(trial, NULL, "w.requests", 750);
    expect_exactly(trial, NULL, "db.rate", 100);
    expect_exactly(trial, NULL, "w.worst_p99", 0.025);
    expect_exactly(trial, NULL, "w.requests@limp", NAN);
}

Test(request_stats, windows_are_merged_until_a_worst_p99_has_a_thousand_samples)
{
    /* Five slow requests are 5% of their window, but only 0.5% of a thousand. Twenty are 2%. */
    g_autoptr(Trial) trial =
        TRIAL(STEADY, "duration=100s", "limp={at: 55s, set: {db.service_time: 250ms}}",
              "variants={five: {limp.for: 50ms}, twenty: {limp.for: 200ms}}");
    expect_exactly(trial, "five", "w.worst_p99", 0.025);
    expect_exactly(trial, "twenty", "w.worst_p99", 0.25);
    expect_exactly(trial, "twenty", "w.latency_p99", 0.025);
}

Test(request_stats, thinning_a_series_keeps_a_spike)
{
    g_autoptr(Trial) trial = TRIAL(STEADY, "duration=1h", "window=100ms", "w.rate=10/s",
                                   "w.arrivals.bursts={at: 1234.5s, size: 99}");
    const SeriesRecord *series = trial_series(trial, NULL, "db.rate");
    cr_assert_eq(series->count, 2000);
    double highest = 0;
    for (size_t i = 0; i < series->count; i++)
        highest = fmax(highest, series->points[i].max);
    cr_expect_float_eq(highest, 1000, 1e-9);
    expect_exactly(trial, NULL, "db.peak_rate", 1000);
}

Test(request_stats, a_phase_that_splits_a_window_does_not_split_the_runs_peak)
{
    g_autoptr(Trial) trial = TRIAL(STEADY, "surge={at: 2s, set: {w.rate: 1000/s}, for: 1s}",
                                   "phases={half: [0s, 2.5s]}");
    cr_expect_float_eq(trial_mean(trial, NULL, "db.peak_rate"), 1000, 1);
}

Test(request_stats, many_nodes_have_only_their_least_mean_and_most_as_series)
{
    g_autoptr(Trial) trial = TRIAL(STEADY, "db.nodes=40");
    cr_expect_eq(trial_series(trial, NULL, "db/max.rate")->points[0].mean, 100);
    cr_expect_eq(trial_series(trial, NULL, "db/mean.rate")->points[0].mean, 2.5);
    cr_expect_eq(trial_series(trial, NULL, "db/min.rate")->points[0].mean, 0);
    cr_expect_null(results_read_series(trial->results, trial->reader->arena,
                                       trial_variant(trial, NULL), "db/0.rate"));
}

Test(request_stats, stale_reads_are_aged_from_the_first_write_that_they_miss)
{
    /* Writes at 0, 1, 2 s and so on go around the cache, and are acknowledged 25 ms later. */
    g_autoptr(Trial) trial =
        TRIAL(STEADY, "w.to=cache", "cache={kind: cache, start: filled, next: db}",
              "writer={to: db, rate: 1/s, arrivals: constant, write_share: 1, keys: {count: 1}}");
    expect_exactly(trial, NULL, "w.stale_reads", 0.997);
    expect_exactly(trial, NULL, "w.stale_age_max", 9.99 - 0.025);
}

Test(request_stats, the_age_of_a_write_that_timed_out_does_not_depend_on_event_skipping)
{
    EXPECT_INVARIANTS(
        STEADY, "duration=2s", "db.service_time={exponential: 2ms}",
        "w={to: cache, rate: 4000/s, keys: {count: 400, zipf: 1}, write_share: 10%, timeout: 5ms}",
        "cache={kind: cache, nodes: 4, start: filled, service_time: 1ms, next: db}");
}

Test(request_stats, nor_does_the_age_of_a_filters_false_negative)
{
    EXPECT_INVARIANTS(STEADY, "w.to=f", "w.keys.count=30",
                      "writer={to: db, rate: 300/s, keys: {count: 30}, write_share: 100%}",
                      "f={kind: filter, holds: 5, service_time: {exponential: 20ms}, next: db}");
}

/* The last 10 ms hold one request, which fails. It joins the 100 of the window before. */
Test(request_stats, a_sliver_of_a_window_is_not_the_worst_window)
{
    g_autoptr(Trial) trial =
        TRIAL("duration: 2.01s\nworkloads: {w: {to: db, rate: 100/s, arrivals: constant}}\n"
              "tiers: {db: {kind: store}}\nevents: {e: {at: 2s, crash: db}}");
    expect_exactly(trial, NULL, "w.worst_success", 100.0 / 101);
}
