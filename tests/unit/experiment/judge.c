/* The grounds for a verdict, other than the interval of a mean. */
#include "support/trial.h"

#include <math.h>

static const char SERVER[] = "duration: 60s\n"
                             "workloads: {w: {to: db, rate: 50/s, keys: {count: 1}}}\n"
                             "tiers: {db: {kind: store, workers: 1, service_time: 10ms}}\n";

static void expect_gates(const Trial *trial, const char *variant, const char *verdicts)
{
    static const char LETTERS[] = {
        [VERDICT_PASS] = 'p', [VERDICT_FAIL] = 'f', [VERDICT_UNCLEAR] = '?'};
    const VariantRecord *record = trial_variant(trial, variant);
    cr_assert_eq(record->gate_count, strlen(verdicts));
    for (size_t i = 0; i < record->gate_count; i++)
        cr_expect_eq(LETTERS[record->gates[i].verdict], verdicts[i], "'%s' of %s is %c",
                     record->gates[i].text, record->name, LETTERS[record->gates[i].verdict]);
}

Test(judge, without_gates_there_is_no_verdict)
{
    g_autoptr(Trial) trial = TRIAL(SERVER);
    cr_expect_eq(trial_variant(trial, NULL)->verdict, VERDICT_NONE);
}

/* The longest of 1,000 exponential times exceeds t with the chance 1 - exp(-1000 e^(-t/10ms)):
 * 18% at 85 ms, and 0.03% at 150 ms. Its mean is 75 ms. */
Test(judge, an_extreme_must_keep_its_limit_in_nearly_every_run)
{
    g_autoptr(Trial) trial =
        TRIAL(SERVER, "duration=10s", "replications=200", "w.rate=100/s",
              "db={kind: store, service_time: {exponential: 10ms}}",
              "gates=[w.latency_max < 85ms, db.latency_max < 85ms, w.latency_max < 150ms]");
    cr_expect_lt(trial_metric(trial, NULL, "w.latency_max")->estimate.high, 0.085);
    expect_gates(trial, NULL, "ffp");
}

Test(judge, a_gate_that_allows_no_exception_says_what_it_could_have_missed)
{
    g_autoptr(Trial) trial =
        TRIAL(SERVER, "w.arrivals=constant", "gates=[w.success == 100%, w.failed == 0]",
              "variants={calm: {}, blip: {e: {at: 10s, crash: db, for: 20ms}}}");
    expect_gates(trial, "calm", "pp");
    cr_expect(trial_has_note(trial, "calm", "rarer than 1 in 5,000 requests"));
    expect_gates(trial, "blip", "ff");
}

/* With no failure in 15,000 requests, the exact lower bound is 0.025^(1/15,000), or 99.975%. */
Test(judge, a_share_is_no_more_certain_than_its_count_allows)
{
    g_autoptr(Trial) trial =
        TRIAL(SERVER, "w.arrivals=constant", "gates=[w.success > 99.9%, w.success > 99.99%]");
    cr_expect_float_eq(trial_metric(trial, NULL, "w.success")->estimate.low,
                       pow(0.025, 1 / 15000.0), 1e-7);
    expect_gates(trial, NULL, "p?");
}

Test(judge, a_percentile_beyond_the_requests_has_no_upper_end)
{
    g_autoptr(Trial) trial = TRIAL(SERVER, "duration=10s", "gates=[w.latency_p9999 < 1h]");
    cr_expect(isnan(trial_metric(trial, NULL, "w.latency_p9999")->estimate.high));
    expect_gates(trial, NULL, "?");
}

Test(judge, a_growing_backlog_fails_the_gates_that_reach_the_end)
{
    g_autoptr(Trial) trial =
        TRIAL(SERVER, "phases={early: [0s, 10s]}",
              "gates=[w.success > 99.9%, w.goodput > 50/s, w.latency_p50 < 1h, db.wait_mean < 1h,"
              " w.success@early > 99%, db.rate < 1000/s]",
              "variants={flood: {w.rate: 190/s}, barely: {w.rate: 105/s}, busy: {w.rate: 97/s},"
              " late: {w.rate: 90/s, e: {at: 50s, set: {w.rate: 150/s}}}}");
    expect_gates(trial, "flood", "ffffpp");
    expect_gates(trial, "barely", "ffffpp");
    expect_gates(trial, "late", "ffffpp");
    expect_gates(trial, "busy", "pppppp");
    cr_expect_leq(trial_mean(trial, "flood", "w.goodput"), 100);
    cr_expect(trial_has_note(trial, "flood", "in the queue at 'db'"));
}

Test(judge, a_backlog_is_judged_over_whole_cycles)
{
    g_autoptr(Trial) trial =
        TRIAL(SERVER, "gates=[w.success > 99%]",
              "variants={bursts: {w.arrivals: {bursts: {every: 10s, size: 700}}},"
              " smaller-bursts: {w.arrivals: {bursts: {every: 10s, size: 400}}},"
              " waves: {w.rate: 120/s, w.diurnal: {peak: 1.5x, period: 20s}},"
              " pauses: {w.rate: 90/s, e: {at: 1s, slow: db, by: 100x, for: 3s, every: 10s}},"
              " last-pause: {e: {at: 8s, slow: db, by: 100x, for: 2s, every: 10s}}}");
    expect_gates(trial, "bursts", "f");
    expect_gates(trial, "smaller-bursts", "p");
    expect_gates(trial, "waves", "f");
    expect_gates(trial, "pauses", "f");
    expect_gates(trial, "last-pause", "p");
}

Test(judge, long_random_bursts_neither_hide_a_backlog_nor_feign_one)
{
    g_autoptr(Trial) trial =
        TRIAL(SERVER, "duration=600s", "replications=20", "gates=[w.success > 50%]",
              "w.arrivals={on_off: {active: {exponential: 10s}, idle: {exponential: 50s}}}",
              "variants={half: {}, over: {w.rate: 150/s}}");
    expect_gates(trial, "half", "p");
    expect_gates(trial, "over", "f");
}

/* A verdict that rests on noise would be right for some seeds, so these tests try several. */
#define SEEDS "sweep={seed: [1, 2, 3, 4, 5, 6]}"
#define FAR_TIER "far={kind: store, service_time: 1ms}"
#define SHORT_BURSTS "{on_off: {active: {exponential: 1s}, idle: {exponential: 5s}}}"

static void expect_gates_for_each_seed(const Trial *trial, const char *variant,
                                       const char *verdicts)
{
    for (int seed = 1; seed <= 6; seed++) {
        g_autofree char *name = g_strdup_printf("%s, seed=%d", variant, seed);
        expect_gates(trial, name, verdicts);
    }
}

/* At 150% of its capacity, db is overloaded whatever happens at another tier. */
Test(judge, changes_on_another_chain_do_not_hide_a_bursty_backlog)
{
    g_autoptr(Trial) trial =
        TRIAL(SERVER, "duration=600s", "replications=20", "gates=[w.success > 50%]", "w.rate=150/s",
              "w.arrivals={on_off: {active: {exponential: 10s}, idle: {exponential: 50s}}}",
              FAR_TIER, "other={to: far, rate: 1/s}", SEEDS,
              "variants={diurnal: {other.diurnal: {peak: 1.5x, period: 1200s}},"
              " event: {e: {at: 1s, slow: far, by: 2x, for: 1s}}}");
    expect_gates_for_each_seed(trial, "diurnal", "f");
    expect_gates_for_each_seed(trial, "event", "f");
}

/* Its queue can never hold more than its 500 clients, and the bursts add only 1% of load. */
Test(judge, bursts_do_not_make_a_saturated_closed_loop_a_growing_backlog)
{
    g_autoptr(Trial) trial =
        TRIAL(SERVER, "replications=20", "gates=[w.success > 50%]",
              "w={to: db, clients: 500, think: {exponential: 1s}, keys: {count: 1}}", FAR_TIER,
              ("other={to: far, rate: 1/s, arrivals: " SHORT_BURSTS "}"), SEEDS,
              "variants={apart: {}, together: {other.to: db}}");
    expect_gates_for_each_seed(trial, "apart", "p");
    expect_gates_for_each_seed(trial, "together", "p");
}

Test(judge, bursts_do_not_fail_a_workload_that_never_waits_in_the_growing_queue)
{
    g_autoptr(Trial) trial = TRIAL(
        SERVER, "replications=20", "gates=[w.success > 50%, db.wait_mean < 1h]",
        "w={to: front, rate: 120/s, write_share: 100%, keys: {count: 1M}}",
        "front={kind: cache, service_time: {exponential: 20ms}, write_policy: back, next: db}",
        FAR_TIER, ("other={to: far, rate: 1/s, arrivals: " SHORT_BURSTS "}"), SEEDS,
        "variants={apart: {}, together: {other.to: db}, own: {duration: 600s, w.rate: 150/s,"
        " w.arrivals: {on_off: {active: {exponential: 10s}, idle: {exponential: 50s}}}}}");
    expect_gates_for_each_seed(trial, "own", "pf");
    expect_gates_for_each_seed(trial, "apart", "pf");
    expect_gates_for_each_seed(trial, "together", "pf");
}

Test(judge, a_growing_queue_fails_all_that_wait_in_it_and_nothing_else)
{
    g_autoptr(Trial) trial = TRIAL(
        SERVER, "replications=20", "w.to=front", "small={to: front, rate: 2/s, write_share: 100%}",
        "w.rate=120/s", "w.write_share=100%", "w.keys.count=1M",
        "gates=[small.success > 99%, front.latency_p50 < 1h, db.success > 99%]",
        "variants={waits: {front: {kind: service, next: db}},"
        " writes-back: {front: {kind: cache, write_policy: back, next: db}}}");
    expect_gates(trial, "waits", "fff");
    expect_gates(trial, "writes-back", "ppf");
}

/* With so few points, about one ring in three gives a node more than its 100/s. */
Test(judge, a_backlog_in_some_replications_fails)
{
    g_autoptr(Trial) trial =
        TRIAL(SERVER, "replications=50", "w.rate=300/s", "w.keys.count=1M", "db.nodes=4",
              "db.placement={scheme: ring, vnodes: 16}", "gates=[w.success > 99%]");
    expect_gates(trial, NULL, "f");
}

Test(judge, more_requests_in_service_are_no_backlog)
{
    g_autoptr(Trial) trial =
        TRIAL(SERVER, "db={kind: store, service_time: 2s}", "gates=[w.success > 99%]", "drain=1h",
              "variants={ramp: {e: {at: 0s, set: {w.rate: 1000/s}, over: 60s}},"
              " long: {db.service_time: {exponential: 60s}}}");
    expect_gates(trial, "ramp", "p");
    expect_gates(trial, "long", "p");
}

Test(judge, no_write_is_no_evidence_that_none_is_lost)
{
    g_autoptr(Trial) trial = TRIAL(SERVER, "w.to=c", "c={kind: cache, next: db}",
                                   "gates=[c.lost_writes == 0, db.lost_writes == 0]",
                                   "variants={reads: {}, writes: {w.write_share: 10%}}");
    expect_gates(trial, "reads", "??");
    expect_gates(trial, "writes", "pp");
}

Test(judge, a_check_with_nothing_to_check_is_unclear)
{
    g_autoptr(Trial) trial =
        TRIAL(SERVER, "duration=5s", "db={kind: raft, nodes: 3, network: 1ms}",
              "gates=[db.linearizable == yes, db.lost_writes == 0]",
              "variants={reads: {}, scattered: {w.write_share: 10%, w.keys.count: 1M},"
              " contended: {w.write_share: 10%}}");
    expect_gates(trial, "reads", "??");
    expect_gates(trial, "scattered", "?p");
    cr_expect(trial_has_note(trial, "scattered", "too little to check"));
    expect_gates(trial, "contended", "pp");
}

Test(judge, what_never_finishes_is_infinite)
{
    g_autoptr(Trial) failover = TRIAL(SERVER, "duration=10s", "w.write_share=50%",
                                      "db={kind: raft, nodes: 2, first_leader: 0, network: 1ms}",
                                      "e={at: 5s, crash: db/0}", "gates=[db.failover_time < 1h]");
    expect_gates(failover, NULL, "f");
    g_autoptr(Trial) migration = TRIAL(SERVER, "w.keys.count=10000", "db.migration=1/s",
                                       "e={at: 5s, join: db}", "gates=[db.migration_time < 1000h]");
    expect_gates(migration, NULL, "f");
}
