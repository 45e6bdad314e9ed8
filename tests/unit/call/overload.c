/* Queues under overload, and the ways in which an endless one is stopped. */
#include "model/simulate.h"
#include "support/process.h"
#include "support/trial.h"

/* Requests at 0, 4 and 8 ms, at one worker that takes 10 ms. */
static const char THREE[] =
    "duration: 1s\nreplications: 2\nphases: {second: [4ms, 8ms], third: [8ms, 12ms]}\n"
    "workloads: {w: {to: db, arrivals: {bursts: {size: 1, every: 4ms}}}}\n"
    "tiers: {db: {kind: store, workers: 1, service_time: 10ms}}";

static const char FIVE_AT_ONCE[] = "duration: 1s\nreplications: 2\n"
                                   "workloads: {w: {to: db, arrivals: {bursts: {size: 5}}}}\n"
                                   "tiers: {db: {kind: store, service_time: 10ms}}";

Test(overload, lifo_serves_the_newest_first)
{
    g_autoptr(Trial) trial = TRIAL(THREE, "duration=12ms", "drain=1s", "db.discipline=lifo");
    expect_exactly(trial, NULL, "w.latency_max@third", 0.012);
    expect_exactly(trial, NULL, "w.latency_max@second", 0.026);
}

Test(overload, abandoned_work_takes_a_worker_unless_it_is_dropped)
{
    g_autoptr(Trial) trial = TRIAL(FIVE_AT_ONCE, "db.workers=1", "w.timeout=25ms",
                                   "variants={kept: {}, dropped: {db.drop_expired: true}}");
    expect_exactly(trial, "kept", "db.utilization", 0.05);
    expect_exactly(trial, "kept", "db.wasted_work", 3 / 5.0);
    expect_exactly(trial, "dropped", "db.utilization", 0.03);
    expect_exactly(trial, "dropped", "db.wasted_work", 1 / 3.0);
    expect_exactly(trial, "dropped", "w.ok", 2);
}

Test(overload, work_is_wasted_however_far_away_the_caller_left)
{
    g_autoptr(Trial) trial =
        TRIAL(FIVE_AT_ONCE, "w.to=app", "app={kind: service, next: db}", "w.timeout=5ms");
    expect_exactly(trial, NULL, "db.wasted_work", 1);
}

Test(overload, contention_counts_the_others_in_service)
{
    g_autoptr(Trial) trial = TRIAL(FIVE_AT_ONCE, "db.contention={per_request: 50%}");
    expect_exactly(trial, NULL, "w.latency_max", 0.03);
    expect_exactly(trial, NULL, "w.latency_mean", 0.02);
}

Test(overload, a_ramp_is_a_straight_line)
{
    g_autoptr(Trial) trial =
        TRIAL(FIVE_AT_ONCE, "duration=10s", "w={to: db, rate: 1000/s, arrivals: constant}",
              "up={at: 2s, set: {w.rate: 3000/s}, over: 4s}", "phases={half: [2s, 4s]}");
    cr_expect_float_eq(trial_mean(trial, NULL, "w.requests@half"), 3000, 1);
    cr_expect_float_eq(trial_mean(trial, NULL, "w.requests"), 2000 + 8000 + 12000, 1);
}

Test(overload, retries_that_take_no_time_are_refused)
{
    EXPECT_REFUSED("no time", FIVE_AT_ONCE, "w.retry={attempts: unlimited, backoff: 0s}");
    EXPECT_REFUSED("no time", FIVE_AT_ONCE, "w.to=app",
                   "app={kind: service, next: db, retry: {attempts: unlimited, cap: 0s}}");
}

Test(overload, fan_out_is_checked_and_counted_before_the_run)
{
    EXPECT_REFUSED("'via' has no meaning with 'fanout: all'", FIVE_AT_ONCE, "db.nodes=3",
                   "db.placement=random", "w.via=[0]", "w.fanout=all");
    g_autoptr(Reader) reader = reader_create();
    const Scenario *scenario = READ(reader, FIVE_AT_ONCE, "w.to=app", "w.fanout=100", "db.nodes=7",
                                    "app={kind: service, next: db, fanout: all}");
    cr_expect_float_eq(model_expected_requests(&scenario->variants[0].model), 5 * 100 * 7, 1e-6);
}

Test(overload, a_loop_that_only_running_reveals_ends_in_an_error)
{
    g_autoptr(Reader) reader = reader_create();
    const Scenario *scenario = READ(reader, FIVE_AT_ONCE, "down={at: 0s, crash: db}",
                                    "w.timeout=1s", "w.retry={attempts: unlimited, backoff: 0s}");
    g_autoptr(Replication) replication = simulate(&scenario->variants[0].model, 1, (Controls){0});
    cr_expect_eq(replication->halt, HALT_BAD_INPUT);
    expect_text(replication->halt_reason, "'w' has retried calls again and again");
}

Test(overload, the_default_cap_never_cuts_the_backoff_itself)
{
    g_autoptr(Trial) trial =
        TRIAL(FIVE_AT_ONCE, "duration=100s", "w.retry={attempts: 2, backoff: 30s, jitter: none}",
              "outage={at: 0s, crash: db, for: 20s}");
    expect_exactly(trial, NULL, "w.latency_max", 30.01);
}

Test(overload, a_time_below_a_nanosecond_is_refused)
{
    EXPECT_REFUSED("1ns", FIVE_AT_ONCE, "db.service_time=0.5ns");
}
