#include "support/trial.h"

#include <math.h>

/* The stall takes the only worker from 10 to 20 s. The 1,000 requests behind it then drain at
 * 200/s - 100/s, so the wait falls below the timeout at 28 s, and is gone at 30 s. */
static const char STALL[] =
    "duration: 60s\nreplications: 2\n"
    "workloads: {w: {to: db, rate: 100/s, arrivals: constant, timeout: 1s}}\n"
    "tiers: {db: {kind: store, workers: 1, service_time: 5ms}}\n"
    "events: {stall: {at: 10s, slow: db, by: 2000x, for: 10s}}";

Test(recovery, is_timed_from_the_last_events_end)
{
    g_autoptr(Trial) trial = TRIAL(STALL);
    expect_exactly(trial, NULL, "w.recovered", 1);
    expect_exactly(trial, NULL, "w.recovery_time", 10);
    expect_exactly(trial, NULL, "w.recovered@stall", NAN);
}

Test(recovery, takes_no_time_if_nothing_lingers)
{
    g_autoptr(Trial) trial = TRIAL(STALL, "stall={at: 10s, crash: db, for: 2.5s}");
    expect_exactly(trial, NULL, "w.recovery_time", 0);
}

Test(recovery, never_comes_after_lasting_damage_and_fails_a_gate)
{
    g_autoptr(Trial) trial =
        TRIAL(STALL, "stall={at: 10s, crash: db/0}", "db.nodes=4", "gates=[w.recovery_time < 1h]");
    expect_exactly(trial, NULL, "w.recovered", 0);
    expect_exactly(trial, NULL, "w.recovery_time", NAN);
    cr_expect_eq(trial_variant(trial, NULL)->verdict, VERDICT_FAIL);
}

Test(recovery, is_undefined_with_nothing_to_compare)
{
    g_autoptr(Trial) trial = TRIAL(
        STALL, "variants={calm: {stall: null}, early: {stall.at: 0s}, late: {stall.at: 50s}}");
    expect_exactly(trial, "calm", "w.recovered", NAN);
    expect_exactly(trial, "early", "w.recovered", NAN);
    expect_exactly(trial, "late", "w.recovered", NAN);
}

/* Half of the requests are always rejected, and a window holds only ten. */
Test(recovery, is_told_from_noise)
{
    g_autoptr(Trial) trial =
        TRIAL(STALL, "duration=30m", "replications=10", "w={to: db, rate: 10/s}",
              "db={kind: limiter, limit: 10/s, burst: 1}", "stall={at: 20m, crash: db, for: 10s}",
              "variants={back: {}, worse: {stall: {at: 20m, set: {db.limit: 4/s}}}}");
    expect_exactly(trial, "back", "w.recovery_time", 0);
    expect_exactly(trial, "worse", "w.recovered", 0);
}

/* The stall leaves a queue just about as long as the timeout. */
Test(recovery, replications_with_two_fates_are_counted)
{
    g_autoptr(Trial) trial = TRIAL(STALL, "replications=20", "w.rate=190/s", "w.arrivals=poisson",
                                   "w.retry={attempts: 2, backoff: 0s}",
                                   "stall={at: 10s, set: {db.service_time: 950ms}, for: 100ms}");
    const double share = trial_mean(trial, NULL, "w.recovered");
    cr_assert(share > 0 && share < 1);
    g_autofree char *note = g_strdup_printf("%.0f of 20 replications recovered", share * 20);
    cr_expect(trial_has_note(trial, NULL, note));
}

/* Every request succeeds. The backlog of 900 drains at 10/s, which takes 90 s. */
/* The backlog of 2,800 drains at 20/s, so it is gone 140 s after the stall, give or take 10 s. The
 * queue's later spells, at 93% load, are no relapse. Slowly falling latency takes a little longer.
 */
Test(recovery, that_comes_late_is_not_undone_by_a_chance_spell)
{
    g_autoptr(Trial) trial =
        TRIAL("retry-storm", "replications=20", "variants={no-retries: {clients.retry: none}}",
              "expect_fail=[no-retries]");
    expect_exactly(trial, NULL, "clients.recovered", 1);
    cr_expect_float_eq(trial_mean(trial, NULL, "clients.recovery_time"), 140, 10);
}

Test(recovery, needs_the_latency_back_too)
{
    g_autoptr(Trial) trial =
        TRIAL(STALL, "w={to: db, rate: 90/s, arrivals: constant}", "db.service_time=10ms",
              "variants={short: {}, long: {duration: 200s}}");
    expect_exactly(trial, "short", "w.success", 1);
    expect_exactly(trial, "short", "w.recovered", 0);
    cr_expect_float_eq(trial_mean(trial, "long", "w.recovery_time"), 90, 1);
}

Test(recovery, an_event_that_changes_nothing_needs_none)
{
    g_autoptr(Trial) trial =
        TRIAL(STALL, "duration=120s", "replications=50", "stall.by=1x", "w.arrivals=poisson",
              "db.service_time={exponential: 10ms}",
              "variants={rare-timeouts: {w.rate: 10/s, w.timeout: 60ms, db.workers: unlimited},"
              " half-full: {w.rate: 50/s}}");
    expect_exactly(trial, "rare-timeouts", "w.recovery_time", 0);
    expect_exactly(trial, "half-full", "w.recovered", 1);
}

Test(recovery, is_timed_from_the_users_event_and_not_from_an_ejection)
{
    g_autoptr(Trial) ejected = TRIAL(STALL, "db={kind: service, nodes: 3, eject_after: 25s}",
                                     "stall={at: 5s, crash: db/0}");
    cr_expect_float_eq(trial_mean(ejected, NULL, "w.recovery_time"), 25, 0.1);
    g_autoptr(Trial) trial =
        TRIAL(STALL, "db.nodes=2", "db.service_time=10ms", "blip={at: 1s, crash: db/0, for: 1ms}",
              "variants={plain: {}, never-ejects: {db.eject_after: 55s}}");
    cr_expect_eq(trial_mean(trial, "never-ejects", "w.recovered"),
                 trial_mean(trial, "plain", "w.recovered"));
}

/* By Erlang B, success falls for good from 77% to 65%. One replication has too few requests to show
 * that. */
Test(recovery, a_lasting_loss_in_thin_traffic_is_found_in_all_replications_together)
{
    g_autoptr(Trial) trial =
        TRIAL(STALL, "duration=100s", "replications=200", "w={to: db, rate: 3/s}", "db.queue=0",
              "db.service_time=100ms", "stall={at: 20s, set: {db.service_time: 180ms}}");
    cr_expect_lt(trial_mean(trial, NULL, "w.recovered"), 0.5);
}

Test(recovery, a_burst_like_the_one_before_the_event_is_no_relapse)
{
    g_autoptr(Trial) trial =
        TRIAL(STALL, "duration=100s", "w.arrivals={bursts: {at: 2s, every: 30s, size: 150}}",
              "w.timeout=none", "stall={at: 20s, slow: db, by: 1.01x, for: 1s}");
    expect_exactly(trial, NULL, "w.recovery_time", 0);
}

Test(recovery, hits_that_take_no_time_do_not_excuse_a_dead_cache)
{
    g_autoptr(Trial) trial = TRIAL(
        STALL, "w.to=c", "w.keys.count=10", "c={kind: cache, start: filled, next: db}",
        "variants={dead: {stall: {at: 10s, crash: c}}, flushed: {stall: {at: 10s, flush: c}}}");
    expect_exactly(trial, "dead", "w.recovered", 0);
    expect_exactly(trial, "flushed", "w.recovered", 1);
}

/* From 25/s at the event to 85/s at the end, which takes M/M/1 from 13 to 67 ms. */
Test(recovery, latency_that_rises_with_the_day_is_not_the_events_doing)
{
    g_autoptr(Trial) trial =
        TRIAL(STALL, "duration=600s", "db.service_time={exponential: 10ms}",
              "w={to: db, rate: 50/s, diurnal: {peak: 1.7x, period: 1200s}}",
              "variants={harmless: {stall: {at: 100s, slow: db, by: 1.01x, for: 5s}},"
              " lasting: {db.workers: unlimited, stall: {at: 100s, slow: db, by: 3x}}}");
    expect_exactly(trial, "harmless", "w.recovery_time", 0);
    expect_exactly(trial, "lasting", "w.recovered", 0);
}
