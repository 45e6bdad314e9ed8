#include "support/trial.h"

#include <math.h>

static const char CELEBRITY[] =
    "duration: 1s\nreplications: 1\n"
    "workloads: {w: {to: db, rate: 1000/s, keys: {count: 1000, celebrities: {7: 100%}}}}\n"
    "tiers: {db: {kind: store, nodes: 4, placement: modulo, service_time: 1ms}}";

static const char CACHED[] =
    "duration: 10s\nreplications: 1\n"
    "workloads: {w: {to: cache, rate: 4000/s, keys: {count: 400}}}\n"
    "tiers: {cache: {kind: cache, nodes: 4, start: filled, next: db}, db: {kind: store}}";

/* One key in five stays where it is. */
static const char GROWING[] =
    "duration: 10s\nreplications: 1\nevents: {grow: {at: 1s, join: db}}\n"
    "workloads: {w: {to: db, rate: 2000/s, keys: {count: 1000}}}\n"
    "tiers: {db: {kind: store, nodes: 4, placement: modulo, service_time: 1ms, migration: 200/s}}";

Test(hot_keys, one_side_goes_to_every_part_and_the_other_to_one)
{
    static const struct {
        const char *hot_keys, *operation;
        double cost;
    } cases[] = {
        {"db.hot_keys={split: 8}", "w.write_share=0", 8},
        {"db.hot_keys={split: 8}", "w.write_share=1", 1},
        {"db.hot_keys={split: 8}", "w.delete_share=1", 8},
        {"db.hot_keys={replicate: 8}", "w.write_share=0", 1},
        {"db.hot_keys={replicate: 8}", "w.write_share=1", 8},
        {"db.hot_keys={replicate: 8}", "w.delete_share=1", 8},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Trial) trial = TRIAL(CELEBRITY, cases[i].hot_keys, cases[i].operation);
        expect_exactly(trial, NULL, "db.requests",
                       cases[i].cost * trial_mean(trial, NULL, "w.requests"));
        expect_exactly(trial, NULL, "db.usable_capacity",
                       1 / trial_mean(trial, NULL, "db.imbalance") / cases[i].cost);
        cr_expect_lt(trial_mean(trial, NULL, "db.hottest_share"), 0.3);
    }
}

Test(hot_keys, a_gather_waits_for_the_slowest_part_and_fails_with_any)
{
    g_autoptr(Trial) slow =
        TRIAL(CELEBRITY, "db.hot_keys={split: 4}", "limp={at: 0s, slow: db/2, by: 9x}");
    expect_exactly(slow, NULL, "w.latency_mean", 0.009);
    g_autoptr(Trial) dead =
        TRIAL(CELEBRITY, "db.hot_keys={split: 4}", "down={at: 0s, crash: db/2}");
    expect_exactly(dead, NULL, "w.success", 0);
    EXPECT_INVARIANTS(CELEBRITY, "db.hot_keys={split: 4}", "w.timeout=2ms", "w.write_share=50%",
                      "db.service_time={exponential: 1ms}", "grow={at: 500ms, join: db}");
}

Test(hot_keys, are_the_most_popular_over_all_workloads)
{
    g_autoptr(Trial) trial =
        TRIAL(CELEBRITY, "db.hot_keys={top: 2, split: 2}",
              "v={to: db, rate: 10000/s, keys: {first: 5000, count: 100, zipf: 1}}");
    /* The first rank draws 1,928 a second and the second 964, which the celebrity's 1,000 beats. */
    const double extra = trial_mean(trial, NULL, "db.requests") -
                         2 * trial_mean(trial, NULL, "w.requests") -
                         trial_mean(trial, NULL, "v.requests");
    cr_expect_float_eq(extra, 1928, 3 * sqrt(1928));
}

Test(hot_keys, sub_keys_spread_over_ranges_but_not_out_of_a_hash_tag)
{
    g_autoptr(Trial) trial = TRIAL(CELEBRITY, "db.hot_keys={split: 4}",
                                   "variants={range: {db.placement: range}, tag: {db.placement: "
                                   "redis, w.keys.format: '{{}}'}}");
    expect_exactly(trial, "range", "db.hottest_share", 0.25);
    expect_exactly(trial, "tag", "db.hottest_share", 1);
}

Test(hot_keys, a_write_reaches_every_cached_part_and_the_origin_once)
{
    static const char *const ways[] = {"cache.hot_keys={replicate: 3}",
                                       "cache.hot_keys={split: 3}"};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autoptr(Trial) trial =
            TRIAL(CACHED, ways[i], "w.keys.count=1",
                  "v={to: cache, rate: 50/s, write_share: 1, keys: {count: 1}}");
        expect_exactly(trial, NULL, "w.stale_reads", 0);
        expect_exactly(trial, NULL, "db.requests",
                       trial_mean(trial, NULL, "v.requests") +
                           trial_mean(trial, NULL, "cache.fetches"));
        EXPECT_INVARIANTS(CACHED, ways[i], "duration=2s", "w.keys.zipf=1", "w.write_share=10%",
                          "cache.service_time=1ms", "db.service_time={exponential: 2ms}",
                          "roll={at: 1s, restart: cache, rolling: 100ms, for: 50ms}");
    }
}

Test(hot_keys, combine_with_writes_around_a_cache_and_with_migration)
{
    g_autoptr(Trial) around = TRIAL(CACHED, "cache.hot_keys={replicate: 3}",
                                    "cache.write_policy=around", "w.write_share=1", "duration=1s");
    expect_exactly(around, NULL, "cache.requests", 0);
    g_autoptr(Trial) moving =
        TRIAL(CELEBRITY, "db.hot_keys={split: 4}", "db.migration=100/s", "grow={at: 0s, join: db}");
    cr_expect_float_eq(trial_mean(moving, NULL, "db.requests"),
                       4 * trial_mean(moving, NULL, "w.requests") +
                           2 * trial_mean(moving, NULL, "db.migrated_keys"),
                       2);
}

Test(hot_keys, are_refused_where_they_cannot_work)
{
    EXPECT_REFUSED("a service cannot spread", CELEBRITY, "db.kind=service",
                   "db.hot_keys={split: 2}");
    EXPECT_REFUSED("gives a key no one node", CELEBRITY, "db.placement=bounded-load",
                   "db.hot_keys={split: 2}");
    EXPECT_REFUSED("either 'split' or 'replicate'", CELEBRITY,
                   "db.hot_keys={split: 2, replicate: 2}");
    EXPECT_REFUSED("no key stays hot", CELEBRITY, "w.keys={order: monotonic}",
                   "db.hot_keys={split: 2}");
}

Test(migration, each_moved_key_costs_a_read_and_a_write_at_the_rate)
{
    g_autoptr(Trial) trial = TRIAL(GROWING, "phases={early: [1s, 3s], after: [6s, 10s]}");
    expect_exactly(trial, NULL, "db.migrated_keys", 800);
    /* The last key starts at 4 s, and takes 1 ms to read and 1 ms to write. */
    expect_exactly(trial, NULL, "db.migration_time", 4.002);
    expect_exactly(trial, NULL, "db.requests", trial_mean(trial, NULL, "w.requests") + 1600);
    /* A quarter of its keys have come on average, and a quarter of the moves end there. */
    cr_expect_float_eq(trial_mean(trial, NULL, "db/4.rate@early"), 100 + 50, 45);
    cr_expect_float_eq(trial_mean(trial, NULL, "db/4.rate@after"), 400, 3 * 10);
}

Test(migration, a_node_that_leaves_serves_its_keys_until_they_have_gone)
{
    g_autoptr(Trial) trial =
        TRIAL(GROWING, "grow={at: 1s, leave: db/3}", "phases={early: [1s, 2s], after: [6s, 10s]}");
    cr_expect_gt(trial_mean(trial, NULL, "db/3.rate@early"), 300);
    expect_exactly(trial, NULL, "db/3.requests@after", 0);
}

Test(migration, changes_take_turns_and_a_dead_node_holds_them_up)
{
    g_autoptr(Trial) twice = TRIAL(GROWING, "grow.for=1s");
    expect_exactly(twice, NULL, "db.migrated_keys", 1600);
    g_autoptr(Trial) held = TRIAL(GROWING, "down={at: 2s, crash: db/4, for: 2s}");
    expect_exactly(held, NULL, "db.migrated_keys", 800);
    cr_expect_float_eq(trial_mean(held, NULL, "db.migration_time"), 6, 0.1);
    EXPECT_INVARIANTS(GROWING, "grow.for=1s", "w.write_share=20%",
                      "down={at: 2s, crash: db/1, for: 1s}");
}

Test(migration, that_outlasts_the_run_passes_no_gate)
{
    g_autoptr(Trial) trial = TRIAL(GROWING, "db.migration=10/s", "gates=[db.migration_time < 20s]");
    cr_expect(trial_metric(trial, NULL, "db.migration_time")->at_least);
    cr_expect_eq(trial_variant(trial, NULL)->verdict, VERDICT_FAIL);
    EXPECT_REFUSED("gives a key no one node", GROWING, "db.placement=random");
}

Test(ejection, callers_route_around_a_node_from_the_delay_until_it_is_up)
{
    g_autoptr(Trial) trial =
        TRIAL(CACHED, "cache.eject_after=1s", "cache.placement=redis",
              "down={at: 2s, crash: cache/1, for: 4s}",
              "phases={waiting: [2s, 3s], ejected: [3s, 6s], settled: [4s, 6s], back: [6s, 10s]}");
    cr_expect_gt(trial_mean(trial, NULL, "cache/1.rate@waiting"), 700);
    expect_exactly(trial, NULL, "cache/1.requests@ejected", 0);
    expect_exactly(trial, NULL, "db.requests@settled", 0);
    /* It gets the same keys back, and fetches each as its stand-ins did. */
    expect_exactly(trial, NULL, "db.requests@back", trial_mean(trial, NULL, "db.requests@ejected"));
    cr_expect(isnan(trial_mean(trial, NULL, "cache.remap_fraction")));
}

Test(ejection, counts_from_the_start_of_an_unbroken_outage)
{
    g_autoptr(Trial) trial = TRIAL(
        CELEBRITY, "db.eject_after=300ms", "phases={late: [400ms, 600ms]}",
        "one={at: 100ms, crash: db/3, for: 200ms}", "two={at: 250ms, crash: db/3, for: 350ms}",
        "variants={unbroken: {}, broken: {two.at: 350ms}, all: {two.crash: db, two.at: 0s, "
        "two.for: 1s}}");
    expect_exactly(trial, "unbroken", "w.success@late", 1);
    expect_exactly(trial, "broken", "w.success@late", 0);
    expect_exactly(trial, "all", "w.success", 0);
}

Test(restart, takes_the_nodes_in_turn_and_empties_each)
{
    g_autoptr(Trial) trial =
        TRIAL(CACHED, "cache.placement=modulo", "roll={at: 1s, restart: cache, rolling: 2s}",
              "phases={first: [1s, 3s]}");
    expect_exactly(trial, NULL, "db.requests@first", 100);
    expect_exactly(trial, NULL, "db.requests", 400);

    g_autoptr(Trial) down = TRIAL(CELEBRITY, "w.arrivals=constant",
                                  "roll={at: 0s, restart: db, rolling: 200ms, for: 100ms}",
                                  "phases={last: [600ms, 700ms]}");
    expect_exactly(down, NULL, "w.success@last", 0);
    cr_expect_float_eq(trial_mean(down, NULL, "w.requests@roll"), 700, 1.5);
    EXPECT_REFUSED("outlasts 'duration'", CACHED,
                   "roll={at: 1s, restart: cache, rolling: 3s, for: 1s}");
    EXPECT_REFUSED("'rolling' has no meaning for one node", CACHED,
                   "roll={at: 1s, restart: cache/0, rolling: 1s}");
}

/* All but two of these nodes are idle at any time, and are measured together. */
Test(idle_nodes, count_in_full)
{
    g_autoptr(Trial) trial =
        TRIAL(CELEBRITY, "db.nodes=100", "db.workers=2", "duration=4s", "window=10ms",
              "w.arrivals=constant", "v={to: db, rate: 5/s, keys: {count: 100}}",
              "more={at: 2s, set: {db.workers: 6}}", "phases={middle: [1005ms, 3005ms]}");
    const double busy = trial_mean(trial, NULL, "db.concurrency");
    expect_exactly(trial, NULL, "db.utilization", busy / 400);
    expect_exactly(trial, NULL, "db/mean.utilization", busy / 400);
    expect_exactly(trial, NULL, "db/mean.rate@middle",
                   trial_mean(trial, NULL, "db.rate@middle") / 100);
    const SeriesRecord *pooled = trial_series(trial, NULL, "db.rate");
    const SeriesRecord *mean = trial_series(trial, NULL, "db/mean.rate");
    for (size_t i = 0; i < pooled->count; i++)
        cr_assert_float_eq(mean->points[i].mean * 100, pooled->points[i].mean, 1e-6);
}
