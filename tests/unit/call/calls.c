/* The layers of a call, in cases that can be worked by hand. */
#include "support/trial.h"

/* One request at time 0, to a node that takes 10 ms. */
static const char ONE[] = "duration: 100s\nreplications: 2\n"
                          "workloads: {w: {to: db, arrivals: {bursts: {size: 1}}}}\n"
                          "tiers: {db: {kind: store, service_time: 10ms}}";

/* A request every 10 ms. */
static const char STEADY[] = "duration: 30s\nreplications: 2\n"
                             "workloads: {w: {to: db, rate: 100/s, arrivals: constant}}\n"
                             "tiers: {db: {kind: store, service_time: 1ms}}";

#define DEAD "down={at: 0s, crash: db}"

Test(retry, pauses_double_up_to_the_cap)
{
    g_autoptr(Trial) trial = TRIAL(ONE, DEAD, "w.retry={attempts: 6, jitter: none, cap: 500ms}");
    expect_exactly(trial, NULL, "w.latency_max", 0.1 + 0.2 + 0.4 + 0.5 + 0.5);
    expect_exactly(trial, NULL, "w.failed", 1);
    expect_exactly(trial, NULL, "w.amplification", 6);
    expect_exactly(trial, NULL, "db.requests", 6);
}

Test(retry, stops_at_the_first_success)
{
    g_autoptr(Trial) trial = TRIAL(ONE, "down={at: 0s, crash: db, for: 1s}",
                                   "w.retry={attempts: unlimited, jitter: none}");
    expect_exactly(trial, NULL, "w.latency_max", 0.1 + 0.2 + 0.4 + 0.8 + 0.01);
    expect_exactly(trial, NULL, "w.ok", 1);
}

Test(retry, each_attempt_has_its_own_timeout)
{
    g_autoptr(Trial) trial = TRIAL(ONE, "w.timeout=4ms", "w.retry={backoff: 0s}");
    expect_exactly(trial, NULL, "w.latency_max", 0.012);
    expect_exactly(trial, NULL, "w.timed_out", 1);
    expect_exactly(trial, NULL, "db.wasted_work", 1);
}

Test(retry, multiplies_across_tiers)
{
    g_autoptr(Trial) trial =
        TRIAL(ONE, DEAD, "w.retry=3", "w.to=front", "front={kind: service, next: back, retry: 4}",
              "back={kind: service, next: db, retry: 5}");
    expect_exactly(trial, NULL, "w.amplification", 3);
    expect_exactly(trial, NULL, "back.requests", 12);
    expect_exactly(trial, NULL, "db.requests", 60);
}

Test(retry, a_tier_goes_on_after_its_caller_has_left_but_not_after_its_own_crash)
{
    const char *app = "app={kind: service, next: db, retry: {attempts: 5, jitter: none}}";
    g_autoptr(Trial) left = TRIAL(ONE, DEAD, "w.to=app", app, "w.timeout=1ms");
    expect_exactly(left, NULL, "db.requests", 5);
    g_autoptr(Trial) crashed = TRIAL(ONE, DEAD, "w.to=app", app, "too={at: 200ms, crash: app}");
    expect_exactly(crashed, NULL, "db.requests", 2);
}

Test(retry, a_budget_is_a_share_of_first_attempts)
{
    g_autoptr(Trial) steady = TRIAL(STEADY, DEAD, "w.retry={attempts: unlimited, budget: 10%}");
    expect_exactly(steady, NULL, "w.amplification", 1.1);
    g_autoptr(Trial) burst =
        TRIAL(ONE, "w.arrivals.bursts.size=1000", "w.timeout=1ms", "w.retry={budget: 20%}");
    expect_exactly(burst, NULL, "w.amplification", 1.2);
}

Test(retry, good_times_save_up_only_ten_retries)
{
    g_autoptr(Trial) trial =
        TRIAL(STEADY, "down={at: 20s, crash: db, for: 1s}", "w.retry={backoff: 1ms, budget: 25%}");
    cr_expect_float_eq(trial_mean(trial, NULL, "w.amplification@down"), (100 + 25 + 10) / 100.0,
                       0.011);
}

Test(retry, can_be_switched_on_and_off_during_a_run)
{
    g_autoptr(Trial) trial = TRIAL(STEADY, DEAD, "w.retry=none",
                                   "on={at: 10s, for: 10s, set: {w.retry: {backoff: 0s}}}");
    expect_exactly(trial, NULL, "w.amplification@on", 3);
    expect_exactly(trial, NULL, "db.requests", 5000);
}

Test(retry, none_never_means_unlimited)
{
    EXPECT_REFUSED("could mean two things", ONE, "w.retry.attempts=none");
    EXPECT_REFUSED("too small", ONE, "w.retry=0");
}

Test(hedge, copies_only_slow_attempts)
{
    g_autoptr(Trial) quick = TRIAL(ONE, "w.hedge=10ms");
    expect_exactly(quick, NULL, "db.requests", 1);
    g_autoptr(Trial) slow = TRIAL(ONE, "w.hedge=4ms");
    expect_exactly(slow, NULL, "w.amplification", 2);
    expect_exactly(slow, NULL, "w.latency_max", 0.01);
    expect_exactly(slow, NULL, "db.wasted_work", 0.5);
}

Test(hedge, one_that_cannot_fire_is_pointed_out)
{
    g_autoptr(Trial) trial = TRIAL(ONE, "w.hedge=4ms", "w.timeout=4ms");
    expect_exactly(trial, NULL, "w.amplification", 1);
    cr_expect(trial_has_note(trial, NULL, "never fires"));
}

Test(hedge, the_copy_can_win)
{
    g_autoptr(Trial) trial =
        TRIAL(ONE, "w.hedge=20ms", "limp={at: 0s, set: {db.service_time: 100ms}, for: 1ms}");
    expect_exactly(trial, NULL, "w.latency_max", 0.03);
}

Test(hedge, a_rejected_copy_leaves_the_first_to_answer)
{
    g_autoptr(Trial) trial = TRIAL(ONE, "w.hedge=1ms", "db.workers=1", "db.queue=0");
    expect_exactly(trial, NULL, "w.ok", 1);
}

/* 20 failures open it at 0.2 s. Probes follow at 5.2 and 10.2 s, and the second succeeds. */
Test(breaker, opens_probes_and_closes)
{
    g_autoptr(Trial) trial = TRIAL(STEADY, "down={at: 0s, crash: db, for: 8s}", "w.breaker=true");
    expect_exactly(trial, NULL, "w.failed", 21);
    expect_exactly(trial, NULL, "w.rejected", 2 * 499);
    expect_exactly(trial, NULL, "db.requests", 3000 - 2 * 499);
    expect_exactly(trial, NULL, "w.amplification", (3000 - 2 * 499) / 3000.0);
}

/* It looks back over 9 to 10 s, so half of that has failed after 4.5 to 5 s. */
Test(breaker, forgets_old_successes)
{
    g_autoptr(Trial) trial = TRIAL(STEADY, "down={at: 20s, crash: db}", "w.breaker={open_for: 1h}");
    cr_expect_float_eq(trial_mean(trial, NULL, "w.failed"), 475, 25);
}

Test(breaker, stays_closed_below_its_share)
{
    g_autoptr(Trial) trial = TRIAL(STEADY, "down={at: 20s, crash: db, for: 4s}", "w.breaker=50%");
    expect_exactly(trial, NULL, "w.rejected", 0);
}

Test(fanout, ends_with_the_last_answer)
{
    g_autoptr(Trial) trial = TRIAL(ONE, "w.fanout=7", "db.workers=2");
    expect_exactly(trial, NULL, "w.latency_max", 0.04);
    expect_exactly(trial, NULL, "w.amplification", 7);
}

Test(fanout, all_asks_each_member_once)
{
    g_autoptr(Trial) trial =
        TRIAL(STEADY, "w.fanout=all", "db.nodes=4", "go={at: 10s, leave: db/1}",
              "limp={at: 0s, slow: db/3, by: 5x}");
    expect_exactly(trial, NULL, "db/0.requests", 3000);
    expect_exactly(trial, NULL, "db/1.requests", 1000);
    expect_exactly(trial, NULL, "w.latency_mean", 0.005);
}

Test(fanout, only_the_failing_branch_is_retried)
{
    g_autoptr(Trial) trial =
        TRIAL(ONE, "w.fanout=all", "w.retry=3", "db.nodes=4", "down={at: 0s, crash: db/2}");
    expect_exactly(trial, NULL, "db/2.requests", 3);
    expect_exactly(trial, NULL, "db.requests", 6);
    expect_exactly(trial, NULL, "w.failed", 1);
}

static const char *pick(GRand *random, const char *const *choices, int count)
{
    return choices[g_rand_int_range(random, 0, count)];
}

#define PICK(random, ...)                                                                          \
    pick(random, (const char *const[]){__VA_ARGS__},                                               \
         sizeof((const char *const[]){__VA_ARGS__}) / sizeof(char *))

static char *any_calls(GRand *random)
{
    const char *timeout = PICK(random, "none", "3ms", "20ms");
    const char *retry = PICK(random, "none", "3", "{backoff: 0s}", "{backoff: 1ms, budget: 20%}");
    const char *hedge = PICK(random, "none", "none", "2ms");
    const char *breaker = PICK(random, "none", "none", "{over: 100ms, open_for: 50ms}");
    const char *fanout = PICK(random, "1", "1", "3", "all");
    return g_strdup_printf(
        "timeout: %s, retry: %s, hedge: %s, breaker: %s, fanout: %s, coalesce: %s", timeout, retry,
        hedge, breaker, fanout, PICK(random, "none", "none", "node"));
}

Test(calls, any_mix_of_layers_keeps_the_invariants)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 150; i++) {
        g_autofree char *outer = any_calls(random);
        g_autofree char *inner = any_calls(random);
        const char *to = PICK(random, "db", "mid", "mid");
        const char *kind = PICK(random, "service", "cache, ttl: 50ms");
        const char *service = PICK(random, "2ms", "{exponential: 2ms}");
        g_autofree char *scenario = g_strdup_printf(
            "duration: 1s\nwindow: 100ms\n"
            "workloads:\n  w: {to: %s, rate: 500/s, keys: {count: 50}, write_share: 10%%, %s}\n"
            "  thin: {to: mid, rate: 1/s}\n"
            "tiers:\n  mid: {kind: %s, nodes: 2, next: db, %s}\n"
            "  db: {kind: store, nodes: 3, service_time: %s, workers: %s}\n"
            "events: {down: {at: 300ms, crash: db/1, for: 200ms}}",
            to, outer, kind, inner, service, PICK(random, "unlimited", "2, queue: 5"));
        EXPECT_INVARIANTS(scenario);
    }
}
