#include "support/trial.h"

static const char QUEUE[] =
    "duration: 10s\nreplications: auto\n"
    "workloads: {w: {to: db, rate: 50/s, keys: {count: 1}}}\n"
    "tiers: {db: {kind: store, workers: 1, service_time: {exponential: 10ms}}}\n";

static uint64_t starting_count(const char *first, const char *second)
{
    g_autoptr(Reader) reader = reader_create();
    const Scenario *scenario = READ(reader, QUEUE, first, second);
    cr_assert_not_null(scenario);
    return scenario->variants[0].model.replications;
}

Test(replications, auto_starts_with_as_many_as_fit_in_a_million_requests)
{
    cr_expect_eq(starting_count("w.rate=50/s", NULL), 200);
    cr_expect_eq(starting_count("w.rate=2500/s", NULL), 40);
    cr_expect_eq(starting_count("w.rate=1M/s", NULL), 5);
    cr_expect_eq(starting_count("w.rate=1M/s", "w.retry=2"), 20);
    cr_expect_eq(starting_count("w.rate=1M/s", "replications=3"), 3);
}

/* The mean rate is the limit itself, so no count could settle that gate. */
Test(replications, only_a_variant_with_an_unclear_gate_gets_more)
{
    g_autoptr(Trial) trial =
        TRIAL(QUEUE, "db={kind: store}", "w.rate=20000/s",
              "variants={clear: {gates: [w.rate < 30000/s]}, close: {gates: [w.rate < 20000/s]},"
              " fixed: {replications: 4, gates: [w.rate < 20000/s]}}");
    cr_expect_eq(trial_variant(trial, "clear")->replications, 5);
    cr_expect_eq(trial_variant(trial, "close")->replications, 40);
    cr_expect_eq(trial_variant(trial, "fixed")->replications, 4);
    cr_expect_arr_eq(trial_metric(trial, "clear", "w.rate")->samples,
                     trial_metric(trial, "close", "w.rate")->samples, 5 * sizeof(double));
}

/* Its p99 is about 68 ms. */
Test(replications, a_design_with_some_margin_passes_on_every_seed)
{
    for (int seed = 1; seed <= 3; seed++) {
        g_autofree char *choice = g_strdup_printf("seed=%d", seed);
        g_autoptr(Trial) trial = TRIAL(QUEUE, choice, "duration=20s", "w.rate=320/s",
                                       "db.workers=4", "gates=[w.latency_p99 < 80ms]");
        cr_expect_eq(trial_variant(trial, NULL)->verdict, VERDICT_PASS);
    }
}

Test(replications, a_collapse_in_one_run_of_six_is_found)
{
    g_autoptr(Trial) trial =
        TRIAL(QUEUE, "duration=60s", "w.rate=67/s", "w.timeout=200ms",
              "w.retry={attempts: 3, backoff: 10ms}", "gates=[w.success > 99%]");
    cr_expect_eq(trial_variant(trial, NULL)->verdict, VERDICT_FAIL);
    cr_expect(trial_has_note(trial, NULL, "far below the best"));
}
