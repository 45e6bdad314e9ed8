#include "support/accuracy.h"

#include <math.h>

/* A request every 10 ms, from time 0, to one key. */
static const char STEADY[] =
    "duration: 10s\nreplications: 1\n"
    "workloads: {w: {to: db, rate: 100/s, arrivals: constant, keys: {count: 1}}}\n"
    "tiers: {db: {kind: store, service_time: 25ms}}";
#define CACHED "w.to=cache", "cache={kind: cache, start: filled, next: db}"

Test(events, a_crash_fails_new_requests_and_those_in_hand)
{
    g_autoptr(Trial) trial =
        TRIAL(STEADY, "down={at: 2s, crash: db/0, for: 1s, every: 4s, times: 2}");
    expect_exactly(trial, NULL, "w.failed", 2 * (100 + 2));
    expect_exactly(trial, NULL, "w.success@down", 0);
    expect_exactly(trial, NULL, "w.requests@down", 200);
    const VariantRecord *variant = trial_variant(trial, NULL);
    cr_assert_eq(variant->event_count, 4);
    cr_expect_eq(variant->events[3].time, 7);
    cr_expect_str_eq(variant->events[3].description, "down: db is up again");
}

Test(events, a_crash_empties_the_queue)
{
    /* By 2 s, 200 have come and 79 have been served; the 80th would end at that instant. */
    g_autoptr(Trial) trial = TRIAL(STEADY, "db.workers=1", "down={at: 2s, crash: db}");
    expect_exactly(trial, NULL, "w.ok", 79);
    expect_exactly(trial, NULL, "w.failed", 921);
}

Test(events, a_dead_cache_is_bypassed_and_comes_back_empty)
{
    g_autoptr(Trial) trial =
        TRIAL(STEADY, CACHED, "down={at: 2s, crash: cache, for: 1s}", "db.service_time=5ms");
    expect_exactly(trial, NULL, "w.success", 1);
    expect_exactly(trial, NULL, "db.requests", 100 + 1);
}

Test(events, a_flush_drops_its_share)
{
    g_autoptr(Trial) trial =
        TRIAL(STEADY, CACHED, "w.keys.count=500", "w.rate=2000/s", "db.service_time=0s",
              "replications=10", "purge={at: 1s, flush: cache, share: 30%}");
    EXPECT_CLAIM(trial, "A flush of 30%", "the setting", .metric = "cache.fetches",
                 .expected = 150);
}

Test(events, slowdowns_multiply_and_are_undone)
{
    g_autoptr(Trial) trial = TRIAL(STEADY, "a={at: 2s, slow: db, by: 3x, for: 4s}",
                                   "b={at: 3s, slow: db/0, by: 10x, for: 1s}",
                                   "phases={before: [1s, 2s], both: [3s, 3200ms], last: [3900ms, "
                                   "3901ms], between: [4s, 5900ms], after: [6s, 10s]}");
    expect_exactly(trial, NULL, "w.latency_mean@before", 0.025);
    expect_exactly(trial, NULL, "w.latency_mean@both", 0.75);
    /* Of its 750 ms, 650 are left when `b` ends, and then take a tenth as long. */
    expect_exactly(trial, NULL, "w.latency_mean@last", 0.165);
    expect_exactly(trial, NULL, "w.latency_mean@between", 0.075);
    expect_exactly(trial, NULL, "w.latency_mean@after", 0.025);
}

Test(events, a_slowdown_does_not_outlast_its_end)
{
    g_autoptr(Trial) trial =
        TRIAL(STEADY, "db.workers=8", "hang={at: 2s, slow: db, by: 100000x, for: 1s}",
              "phases={after: [4s, 10s]}");
    expect_exactly(trial, NULL, "w.latency_max@after", 0.025);
    expect_exactly(trial, NULL, "w.success", 1);
}

Test(events, slowing_a_tier_that_takes_no_time_is_refused)
{
    EXPECT_REFUSED("multiplies the service time of 'db', which is zero", STEADY,
                   "db.service_time=0s", "hang={at: 2s, slow: db, by: 100x}");
    EXPECT_REFUSED("multiplies the service time of 'db', which is zero", STEADY,
                   "db={kind: raft, nodes: 3, network: 1ms}",
                   "hang={at: 2s, slow: db/0, by: 100x}");
}

Test(events, undoing_a_set_brings_back_what_is_beneath_it)
{
    g_autoptr(Trial) trial = TRIAL(STEADY, "a={at: 2s, set: {w.rate: 200/s}, for: 4s}",
                                   "b={at: 3s, set: {w.rate: 0/s}, for: 1s}",
                                   "phases={between: [4s, 6s], after: [6s, 10s]}");
    expect_exactly(trial, NULL, "w.rate@b", 0);
    expect_exactly(trial, NULL, "w.rate@between", 200);
    expect_exactly(trial, NULL, "w.rate@after", 100);
}

Test(events, set_changes_keys_workers_timeouts_and_capacity)
{
    g_autoptr(Trial) trial = TRIAL(
        STEADY,
        "variants={keys: {db.nodes: 2, db.placement: modulo, e: {at: 4s, set: {w.keys.first: 1}}},"
        " workers: {db.workers: 1, e: {at: 4s, set: {db.workers: 1000}}},"
        " timeout: {e: {at: 4s, set: {w.timeout: 10ms}}},"
        " writes: {db.write_time: 1ms, e: {at: 4s, set: {w.write_share: 100%}}},"
        " capacity: {w.to: c, c: {kind: cache, start: filled, next: db}, w.keys.count: 1000, "
        "db.service_time: 1h,"
        "   e: {at: 4s, set: {c.capacity: 1}}}}");
    expect_exactly(trial, "keys", "db/1.requests", 600);
    expect_exactly(trial, "workers", "w.latency_max@e", 0.025);
    expect_exactly(trial, "workers", "w.unfinished", 0);
    expect_exactly(trial, "timeout", "w.timed_out", 600);
    expect_exactly(trial, "writes", "w.latency_max@e", 0.001);
    cr_expect_lt(trial_mean(trial, "capacity", "c.hit_ratio@e"), 0.02);
}

Test(events, a_node_can_leave_and_come_back)
{
    g_autoptr(Trial) trial =
        TRIAL(STEADY, "db.nodes=[a, b]", "db.placement=modulo",
              "out={at: 2s, leave: db/a, for: 3s}", "extra={at: 8s, join: db/c}");
    expect_exactly(trial, NULL, "db/b.requests", 300);
    expect_exactly(trial, NULL, "db/a.requests", 700);
    expect_exactly(trial, NULL, "db.remap_fraction@out", 1);
    expect_exactly(trial, NULL, "db.remap_fraction@extra", 0);
}

Test(events, faults_are_found_before_the_run)
{
    EXPECT_REFUSED("outlasts 'duration'", STEADY, "e={at: 8s, crash: db, for: 3s}");
    EXPECT_REFUSED("outlasts 'duration'", STEADY,
                   "e={at: 8s, crash: db, for: 1s, every: 1s, times: 3}");
    EXPECT_REFUSED("unknown tier 'bd'; did you mean 'db'?", STEADY, "e={at: 1s, crash: bd/0}");
    EXPECT_REFUSED("unknown node '4'", STEADY, "e={at: 1s, crash: db/4}");
    EXPECT_REFUSED("did you mean 'crash'?", STEADY, "e={at: 1s, crahs: db}");
    EXPECT_REFUSED("removes the last node", STEADY, "e={at: 1s, leave: db/0}");
    EXPECT_REFUSED("is in the tier already", STEADY, "e={at: 1s, join: db/0}");
    EXPECT_REFUSED("nothing to flush", STEADY, "e={at: 1s, flush: db}");
    EXPECT_REFUSED("cannot change during a run", STEADY, "e={at: 1s, set: {db.nodes: 2}}");
    EXPECT_REFUSED("'order' of keys cannot change", STEADY,
                   "e={at: 1s, set: {w.keys: {order: monotonic}}}");
    EXPECT_REFUSED("'format' of keys cannot change", STEADY,
                   "e={at: 1s, set: {w.keys: {format: 'k{}'}}}");
    EXPECT_REFUSED("has no unit", STEADY, "e={at: 1s, set: {w.rate: 2}}");
    EXPECT_REFUSED("above zero", STEADY, "e={at: 1s, crash: db, every: 0s}");
    EXPECT_REFUSED("less often", STEADY, "e={at: 1s, crash: db, every: 1ns}");
}

Test(events, a_set_may_repeat_often_but_not_overlap_itself)
{
    g_autoptr(Reader) reader = reader_create();
    const Scenario *scenario =
        READ(reader, STEADY, "e={at: 0s, every: 1s, for: 1s, set: {db.workers: 3}}");
    cr_assert_not_null(scenario);
    cr_expect_eq(scenario->variants[0].model.action_count, 20);
    EXPECT_REFUSED("at least as long as 'for'", STEADY,
                   "e={at: 0s, every: 1s, for: 2s, set: {db.workers: 3}}");
    EXPECT_REFUSED("at least as long as 'over'", STEADY,
                   "e={at: 0s, every: 1s, times: 2, over: 2s, set: {w.rate: 5/s}}");
}

Test(events, workers_that_are_taken_away_count_until_they_have_finished)
{
    g_autoptr(Trial) trial = TRIAL(STEADY, "db.workers=200", "db.service_time=1s",
                                   "e={at: 5s, for: 500ms, set: {db.workers: 2}}");
    expect_exactly(trial, NULL, "db.utilization@e", 1);
}
