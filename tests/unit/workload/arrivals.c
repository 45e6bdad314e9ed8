#include "support/accuracy.h"

#include <math.h>

static const char SIMPLE[] = "duration: 10s\nreplications: 2\n"
                             "workloads: {w: {to: db, rate: 100/s, arrivals: constant}}\n"
                             "tiers: {db: {kind: store}}";

Test(arrivals, a_constant_rate_is_exact_however_it_divides_a_nanosecond)
{
    g_autoptr(Trial) trial =
        TRIAL(SIMPLE, "variants={a: {}, thirds: {w.rate: 3/s}, rare: {w.rate: 1/h, duration: 100d},"
                      " fast: {w.rate: 700M/s, duration: 100us}, none: {w.rate: 0/s}}");
    expect_exactly(trial, "a", "w.requests", 1000);
    expect_exactly(trial, "a", "db.peak_rate", 100);
    expect_exactly(trial, "thirds", "w.requests", 30);
    expect_exactly(trial, "rare", "w.requests", 2400);
    expect_exactly(trial, "fast", "w.requests", 70000);
    expect_exactly(trial, "none", "w.requests", 0);
    expect_exactly(trial, "none", "w.success", NAN);
}

Test(arrivals, poisson_arrivals_are_unbiased_with_gaps_near_a_nanosecond)
{
    g_autoptr(Trial) trial =
        TRIAL(SIMPLE, "w.arrivals=poisson", "w.rate=700M/s", "duration=100us", "replications=10");
    EXPECT_CLAIM(trial, "700M/s", "the setting", .metric = "w.requests", .expected = 70000);
}

Test(arrivals, bursts_come_alone_or_on_top_of_a_rate)
{
    g_autoptr(Trial) trial = TRIAL(SIMPLE, "w.arrivals.bursts={at: 1s, every: 3s, size: 500}",
                                   "variants={both: {}, alone: {w.rate: null}}");
    expect_exactly(trial, "alone", "w.requests", 1500);
    expect_exactly(trial, "alone", "db.peak_rate", 500);
    expect_exactly(trial, "both", "w.requests", 2500);
}

Test(arrivals, a_diurnal_curve_keeps_the_mean_and_reaches_its_peak)
{
    g_autoptr(Trial) trial = TRIAL(SIMPLE, "w.diurnal={peak: 3x, period: 1000s}", "duration=2000s",
                                   "window=4s", "phases={top: [498s, 502s]}");
    /* To within the one request that a window's edge can cut off. */
    cr_expect_float_eq(trial_mean(trial, NULL, "w.requests"), 200000, 1);
    cr_expect_float_eq(trial_mean(trial, NULL, "w.rate@top"), 300, 0.3);
    cr_expect_float_eq(trial_mean(trial, NULL, "db.peak_rate"), 300, 0.5);
}

Test(arrivals, every_variant_sees_the_same_arrivals_and_keys)
{
    g_autoptr(Trial) trial =
        TRIAL(SIMPLE, "w.arrivals=poisson", "w.keys={count: 50, zipf: 1}", "db.nodes=3",
              "variants={plain: {}, other: {db.service_time: {exponential: 5ms}, w.timeout: 1ms,"
              " w.to: app, app: {kind: service, nodes: 2, next: db}}}");
    const double *plain = trial_metric(trial, "plain", "db/1.requests")->samples;
    const double *other = trial_metric(trial, "other", "db/1.requests")->samples;
    cr_expect(plain[0] == other[0] && plain[1] == other[1]);
    cr_expect_neq(plain[0], plain[1]);
}

Test(arrivals, a_closed_loop_follows_its_clients)
{
    g_autoptr(Trial) trial =
        TRIAL(SIMPLE, "w={to: db, clients: 5}", "db.service_time=10ms",
              "more={at: 4s, set: {w.clients: 8}, for: 2s}", "phases={after: [7s, 10s]}");
    expect_exactly(trial, NULL, "w.rate@more", 800);
    expect_exactly(trial, NULL, "w.rate@after", 500);
}

Test(arrivals, regular_on_off_periods_keep_the_mean_and_begin_active)
{
    g_autoptr(Trial) trial = TRIAL(SIMPLE, "w.arrivals.on_off={active: 1s, idle: 4s}",
                                   "phases={on: [5s, 6s], off: [6s, 10s]}");
    cr_expect_float_eq(trial_mean(trial, NULL, "w.requests"), 1000, 1);
    cr_expect_float_eq(trial_mean(trial, NULL, "w.rate@on"), 500, 1);
    expect_exactly(trial, NULL, "w.rate@off", 0);
    const WorkloadSpec *spec = trial->scenario->variants[0].model.workloads;
    cr_expect_float_eq(workload_spec_rate(spec, 2 * TIME_SECOND), 250, 1e-9);
}

/* The run is shorter than a cycle, so its mean is right only if it starts at a typical moment. */
Test(arrivals, on_off_periods_that_vary_are_under_way_at_the_start)
{
    g_autoptr(Trial) trial =
        TRIAL(SIMPLE, "w.arrivals={on_off: {active: {uniform: [1s, 3s]}, idle: {exponential: 8s}}}",
              "duration=2s", "replications=200");
    EXPECT_CLAIM(trial, "on-off arrivals", "the setting", .metric = "w.rate", .expected = 100);
}

/* An interrupted Poisson process is a renewal process with hyperexponential gaps (Kuczura, 1973).
 * In a GI/M/1 queue the mean latency is 1 / (mu (1 - s)), where s = A(mu (1 - s)) and A is the
 * Laplace transform of a gap. */
Test(arrivals, exponential_on_off_periods_queue_as_theory_says)
{
    const double peak = 200;
    const double to_idle = 1 / 0.02;
    const double to_active = 1 / 0.06;
    const double mu = 100;
    double root = 0;
    for (int i = 0; i < 1000; i++) {
        const double x = mu * (1 - root);
        root = peak / (x + peak + to_idle - to_idle * to_active / (x + to_active));
    }
    g_autoptr(Trial) trial = TRIAL(
        SIMPLE, "w.arrivals={on_off: {active: {exponential: 20ms}, idle: {exponential: 60ms}}}",
        "w.rate=50/s", "db={kind: store, workers: 1, service_time: {exponential: 10ms}}",
        "duration=1000s", "replications=10");
    EXPECT_CLAIM(trial, "IPP/M/1 at 50% load", "GI/M/1", .metric = "w.latency_mean",
                 .expected = 1 / (mu * (1 - root)));
}

Test(arrivals, a_change_of_rate_leaves_the_on_off_periods_where_they_were)
{
    g_autoptr(Trial) trial = TRIAL(SIMPLE, "w.arrivals.on_off={active: 1s, idle: 4s}", "w.rate=1/h",
                                   "more={at: 0.5s, set: {w.rate: 100/s}}");
    cr_expect_float_eq(trial_mean(trial, NULL, "w.requests"), 750, 1);
}

Test(arrivals, on_off_periods_that_cannot_keep_the_rate_are_refused)
{
    EXPECT_REFUSED("'active' must be", SIMPLE, "w.arrivals.on_off={active: 0s, idle: 1s}");
    EXPECT_REFUSED("have no mean", SIMPLE,
                   "w.arrivals.on_off={active: 1s, idle: {pareto: {min: 1s, alpha: 1}}}");
    EXPECT_REFUSED("over 100M active periods", SIMPLE, "duration=1d",
                   "w.arrivals.on_off={active: 1us, idle: 1us}");
}

Test(arrivals, a_run_that_ends_in_an_active_period_has_no_growing_backlog)
{
    g_autoptr(Trial) trial = TRIAL(
        SIMPLE, "w.arrivals={on_off: {active: 30s, idle: 90s}}", "w.rate=50/s", "duration=630s",
        "db={kind: store, workers: 1, service_time: 10ms}", "gates=[w.success > 99%]");
    cr_expect_eq(trial_variant(trial, NULL)->verdict, VERDICT_PASS);
}
