#include "support/trial.h"

#include <math.h>

static void expect_same(const Trial *trial, const char *variant, const char *other,
                        const char *metric)
{
    cr_expect_eq(trial_mean(trial, variant, metric), trial_mean(trial, other, metric), "%s",
                 metric);
}

Test(dataset, writes_to_one_store_make_no_read_of_another_tier_stale)
{
    g_autoptr(Trial) trial =
        TRIAL("duration: 5s\n"
              "workloads:\n"
              "  buyers: {to: orders, rate: 200/s, write_share: 100%, keys: {count: 100}}\n"
              "  visitors: {to: cache, rate: 900/s, keys: {count: 100}}\n"
              "tiers:\n"
              "  orders: {kind: store, service_time: 2ms}\n"
              "  cache: {kind: cache, ttl: 1s, next: products}\n"
              "  products: {kind: store, service_time: 2ms}\n"
              "variants:\n"
              "  cached: {}\n"
              "  raft: {visitors.to: products, products: {kind: raft, nodes: 3, network: 1ms}}\n"
              "  stateless: {visitors.to: search, search: {kind: service, service_time: 20ms}}\n");
    expect_exactly(trial, "cached", "visitors.stale_reads", 0);
    expect_exactly(trial, "raft", "visitors.stale_reads", 0);
    expect_exactly(trial, "stateless", "visitors.stale_reads", 0);
}

static const char CACHED[] =
    "duration: 10s\n"
    "workloads: {w: {to: c, rate: 1000/s, keys: {count: 100}, write_share: 20%}}\n"
    "tiers:\n"
    "  c: {kind: cache, nodes: 4, write_policy: back, next: db}\n"
    "  db: {kind: store, service_time: 1ms}\n";

Test(dataset, write_back_is_never_stale_before_a_service)
{
    g_autoptr(Trial) trial = TRIAL(CACHED, "db.kind=service", "c.ttl=1s");
    expect_exactly(trial, NULL, "w.stale_reads", 0);
}

Test(dataset, a_late_flush_loses_writes_at_a_store_as_at_a_quorum_of_one)
{
    g_autoptr(Trial) trial =
        TRIAL(CACHED, "variants={ring: {}, store: {c.placement: random}, quorum: {c.placement: "
                      "random, db: {kind: quorum, nodes: 1, service_time: 1ms}}}");
    expect_exactly(trial, "ring", "db.lost_writes", 0);
    cr_expect_gt(trial_mean(trial, "store", "db.lost_writes"), 0);
    expect_same(trial, "store", "quorum", "db.lost_writes");
    expect_same(trial, "store", "quorum", "w.stale_reads");
}

Test(dataset, a_write_to_every_node_leaves_no_stale_copy)
{
    g_autoptr(Trial) trial = TRIAL(CACHED, "w.fanout=all", "c.write_policy=through",
                                   "variants={ring: {}, random: {c.placement: random}}");
    expect_exactly(trial, "ring", "w.stale_reads", 0);
    expect_exactly(trial, "random", "w.stale_reads", 0);
}

Test(dataset, a_write_to_every_node_of_a_write_back_cache_is_one_write)
{
    g_autoptr(Trial) trial = TRIAL(CACHED, "w.fanout=all", "w.write_share=100%", "w.rate=null",
                                   "w.arrivals={bursts: {at: 1s, size: 1}}", "replications=20",
                                   "db.service_time={exponential: 5ms}");
    expect_exactly(trial, NULL, "db.lost_writes", 0);
}
