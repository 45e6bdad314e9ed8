#include "support/trial.h"

/* One key, read at even intervals, so that most results are exact. */
static const char ONE_KEY[] =
    "duration: 10s\nreplications: 2\n"
    "workloads: {w: {to: cache, rate: 100/s, arrivals: constant, keys: {count: 1}}}\n"
    "tiers: {cache: {kind: cache, next: db}, db: {kind: store, service_time: 95ms}}";

/* Reads, writes and deletes of a few keys, which race all the time. */
static const char RACES[] =
    "duration: 10s\nreplications: 2\n"
    "workloads: {w: {to: cache, rate: 2000/s, write_share: 10%, delete_share: 2%,"
    " keys: {count: 50, zipf: 1, absent: 5%}}}\n"
    "tiers: {cache: {kind: cache, nodes: 3, capacity: 8, ttl: 200ms, negative_ttl: 50ms,"
    " service_time: {exponential: 1ms}, next: db}, db: {kind: store, service_time: {exponential: "
    "10ms}}}";

static const char ONE_WRITE[] = "writer={to: cache, write_share: 100%, keys: {count: 1},"
                                " arrivals: {bursts: {at: 50ms, every: 1h, size: 1}}}";

Test(cache, a_write_during_a_fetch_leaves_a_stale_value_unless_there_is_a_lease)
{
    /* The first read takes its value at once, and the second comes long after the write. */
    g_autoptr(Trial) trial =
        TRIAL(ONE_KEY,
              "w={to: cache, keys: {count: 1}, arrivals: {bursts: {at: 0s, every: 1s, size: 1}}}",
              ONE_WRITE, "db.write_time=1ms",
              "variants={plain: {}, leases: {cache.leases: true}, through: {cache.write_policy: "
              "through}}");
    expect_exactly(trial, "plain", "cache.stale_sets", 1);
    expect_exactly(trial, "plain", "w.stale_reads", 0.9);
    expect_exactly(trial, "plain", "w.stale_age_max", 9 - 0.051);
    expect_exactly(trial, "leases", "w.stale_reads", 0);
    expect_exactly(trial, "leases", "cache.fetches", 2);
    expect_exactly(trial, "through", "w.stale_reads", 0);
    expect_exactly(trial, "through", "cache.fetches", 1);
}

Test(cache, leases_and_stored_writes_never_give_a_stale_read)
{
    g_autoptr(Trial) trial =
        TRIAL(RACES,
              "variants={plain: {}, leases: {cache.leases: true},"
              " polled: {cache.leases: true, cache.poll_every: 3ms, cache.poll_for: 10ms},"
              " refreshed: {cache.leases: true, cache.stale_while_revalidate: 1s, cache.xfetch: 1},"
              " through: {cache.write_policy: through},"
              " back: {cache.write_policy: back, cache.write_back_after: 300ms},"
              " back-refreshed: {cache.write_policy: back, cache.stale_while_revalidate: 1s}}");
    cr_expect_gt(trial_mean(trial, "plain", "w.stale_reads"), 0.005);
    for (size_t i = 1; i < trial->run->variant_count; i++) {
        expect_exactly(trial, trial->run->variants[i].name, "w.stale_reads", 0);
        expect_exactly(trial, trial->run->variants[i].name, "w.success", 1);
    }
}

Test(cache, every_strategy_keeps_the_invariants_through_faults)
{
    EXPECT_INVARIANTS(
        RACES, "w.timeout=40ms", "cache.timeout=30ms", "cache.workers=4", "cache.start=warm",
        "events={a: {at: 2s, crash: cache/0, for: 5ms}, b: {at: 3s, crash: db, for: 300ms},"
        " c: {at: 4s, join: cache}, d: {at: 5s, leave: cache/1}, e: {at: 6s, flush: cache, share: "
        "50%},"
        " f: {at: 7s, crash: cache, for: 1s}, g: {at: 8.5s, set: {cache.capacity: 5KiB}}}",
        "variants={a: {cache.eviction: sieve, cache.on_error: delete},"
        " b: {cache.leases: true, cache.on_error: serve-stale, cache.eviction: s3fifo},"
        " c: {cache.write_policy: back, cache.read_policy: read-through, cache.coalesce: node},"
        " d: {cache.write_policy: through, cache.placement: random, cache.eviction: wtinylfu},"
        " e: {cache.like: nginx, cache.coalesce: node, cache.poll_every: 5ms},"
        " f: {cache.write_policy: around, cache.stale_while_revalidate: 1s, cache.eviction: clock},"
        " g: {cache.write_policy: back, cache.leases: true, cache.read_policy: read-through}}");
}

Test(cache, only_a_read_through_cache_fills_for_a_caller_who_has_left)
{
    g_autoptr(Trial) trial =
        TRIAL(ONE_KEY, "w.timeout=50ms",
              "variants={aside: {}, through: {cache.read_policy: read-through}}");
    expect_exactly(trial, "aside", "w.ok", 0);
    expect_exactly(trial, "through", "w.timed_out", 10);
}

Test(cache, a_dead_node_is_bypassed_or_takes_its_callers_with_it)
{
    /* It dies with five fetches under way, and is down for the next two reads. */
    g_autoptr(Trial) trial = TRIAL(
        ONE_KEY, "w.arrivals={bursts: {at: 1ms, every: 10ms, size: 1}}", "w.rate=null",
        "events={down: {at: 50ms, crash: cache, for: 20ms}}",
        "variants={aside: {}, through: {cache.read_policy: read-through},"
        " coalesced: {cache.like: varnish}, polled: {cache.like: nginx, cache.coalesce: node}}");
    expect_exactly(trial, "aside", "w.failed", 0);
    expect_exactly(trial, "through", "w.failed", 7);
    expect_exactly(trial, "coalesced", "w.failed", 7);
    expect_exactly(trial, "coalesced", "cache.fetches", 2);
    expect_exactly(trial, "polled", "w.failed", 7);
}

Test(cache, an_error_can_be_hidden_or_made_worse)
{
    g_autoptr(Trial) trial =
        TRIAL(ONE_KEY, "cache.start=filled", "cache.ttl=3s", "db.service_time=0s",
              "events={down: {at: 2s, crash: db, for: 2s}}",
              "variants={fail: {}, stale: {cache.on_error: serve-stale},"
              " refresh: {cache.stale_while_revalidate: 1m},"
              " delete: {cache.stale_while_revalidate: 1m, cache.on_error: delete}}");
    expect_exactly(trial, "fail", "w.failed", 100);
    expect_exactly(trial, "stale", "w.failed", 0);
    expect_exactly(trial, "stale", "cache.stale_share", 0.1);
    expect_exactly(trial, "refresh", "w.failed", 0);
    expect_exactly(trial, "delete", "w.failed", 99);
}

Test(cache, write_back_loses_only_what_a_crash_catches_unsaved)
{
    g_autoptr(Trial) trial = TRIAL(
        ONE_KEY, ONE_WRITE, "cache.write_policy=back", "db.write_time=500ms",
        "variants={dirty: {crash: {at: 1s, crash: cache, for: 1s}},"
        " sent: {crash: {at: 1.2s, crash: cache, for: 1s}},"
        " sent-in-vain: {crash: {at: 1.2s, crash: cache, for: 1s}, too: {at: 1.3s, crash: db, for: "
        "1s}},"
        " saved: {crash: {at: 2s, crash: cache, for: 1s}},"
        " flushed: {purge: {at: 100ms, flush: cache}, crash: {at: 1s, crash: cache, for: 1s}},"
        " retried: {down: {at: 500ms, crash: db, for: 3s}, crash: {at: 6s, crash: cache, for: 1s}},"
        " refused: {down: {at: 500ms, crash: db, for: 6s}, crash: {at: 6s, crash: cache, for: "
        "1s}}}");
    static const char *const lose[] = {"dirty", "sent-in-vain", "refused"};
    static const char *const keep[] = {"saved", "flushed", "retried"};
    for (size_t i = 0; i < 3; i++) {
        expect_exactly(trial, lose[i], "cache.lost_writes", 1);
        cr_expect_gt(trial_mean(trial, lose[i], "w.stale_reads"), 0.3);
        expect_exactly(trial, keep[i], "cache.lost_writes", 0);
        expect_exactly(trial, keep[i], "w.stale_reads", 0);
    }
    expect_exactly(trial, "sent", "cache.lost_writes", 0);
}

Test(cache, a_poller_gives_up_waiting_and_fetches)
{
    g_autoptr(Trial) trial =
        TRIAL(ONE_KEY,
              "w={to: cache, keys: {count: 1}, arrivals: {bursts: {at: 0s, every: 1h, size: 3}}}",
              "cache.like=nginx", "cache.coalesce=node", "duration=20s",
              "variants={quick: {db.service_time: 1.2s}, slow: {db.service_time: 6s}}");
    expect_exactly(trial, "quick", "cache.fetches", 1);
    expect_exactly(trial, "quick", "w.latency_max", 1.5);
    expect_exactly(trial, "slow", "cache.fetches", 3);
    expect_exactly(trial, "slow", "w.latency_max", 11);
}

Test(cache, a_capacity_in_bytes_holds_as_many_values_as_fit)
{
    g_autoptr(Trial) trial = TRIAL(
        ONE_KEY, "w.keys={count: 100, size: 1000B}", "db.service_time=0s", "cache.start=filled",
        "variants={entries: {cache.capacity: 30}, bytes: {cache.capacity: 30999B}}");
    cr_expect_eq(trial_mean(trial, "bytes", "cache.fetches"),
                 trial_mean(trial, "entries", "cache.fetches"));
    cr_expect_eq(trial_mean(trial, "bytes", "cache.evictions"),
                 trial_mean(trial, "bytes", "cache.fetches"));
}

Test(cache, a_filled_start_ranks_the_keys_of_all_workloads)
{
    /* No fetch ends within the run. */
    g_autoptr(Trial) trial = TRIAL(ONE_KEY, "w.keys={count: 1000}",
                                   "hot={to: cache, rate: 50/s, keys: {first: 5000, count: 10}}",
                                   "db.service_time=1m", "cache.start=filled", "cache.capacity=10");
    expect_exactly(trial, NULL, "hot.success", 1);
    expect_exactly(trial, NULL, "w.ok", 0);
}

Test(cache, every_copy_of_a_hot_key_starts_filled_and_is_kept_fresh)
{
    g_autoptr(Trial) trial =
        TRIAL(ONE_KEY, ONE_WRITE, "cache.nodes=4", "cache.start=filled",
              "cache.hot_keys={top: 1, replicate: 3}", "db.service_time=0s",
              "variants={invalidate: {}, through: {cache.write_policy: through}}");
    expect_exactly(trial, "invalidate", "cache.fetches", 3);
    expect_exactly(trial, "invalidate", "w.stale_reads", 0);
    expect_exactly(trial, "through", "cache.fetches", 0);
    expect_exactly(trial, "through", "w.stale_reads", 0);
}

Test(cache, one_that_no_workload_reaches_starts_empty)
{
    g_autoptr(Trial) trial = TRIAL(ONE_KEY, "w.to=db", "cache.capacity=10",
                                   "variants={filled: {cache.start: filled}, warm: {cache.start: "
                                   "warm}, called: {w.to: cache}}");
    expect_exactly(trial, "filled", "cache.fetches", 0);
    expect_exactly(trial, "warm", "cache.fetches", 0);
}

Test(cache, contradictions_name_both_settings)
{
    EXPECT_REFUSED("'write_back_after' has no meaning without 'write_policy: back'", ONE_KEY,
                   "cache.write_back_after=1s");
    EXPECT_REFUSED("'eviction' has no meaning without 'capacity'", ONE_KEY, "cache.eviction=sieve");
    EXPECT_REFUSED("'capacity' is less than one value, as 'keys.size'", ONE_KEY,
                   "cache.capacity=10B");
    EXPECT_REFUSED("'on_error' has no meaning without 'ttl'", ONE_KEY,
                   "cache.on_error=serve-stale");
    EXPECT_REFUSED("'poll_every' has no meaning without 'coalesce: node'", ONE_KEY,
                   "cache.poll_every=1s");
    EXPECT_REFUSED("'poll_for' has no meaning without 'poll_every'", ONE_KEY, "cache.leases=true",
                   "cache.poll_for=1s");
    EXPECT_REFUSED("'ttl_step' has no meaning without 'ttl'", ONE_KEY, "cache.ttl_step=1s");
    EXPECT_REFUSED("'hot_keys' cannot be used with 'write_policy: back'", ONE_KEY, "cache.nodes=2",
                   "cache.write_policy=back", "cache.hot_keys={top: 1, replicate: 2}");
}

Test(cache, fetches_are_the_reads_that_are_really_sent)
{
    g_autoptr(Trial) trial =
        TRIAL(ONE_KEY, "cache.timeout=10ms",
              "variants={retry: {cache.retry: 3}, breaker: {cache.breaker: {open_for: 5s}}}");
    cr_expect_eq(trial_mean(trial, "retry", "cache.fetches"),
                 trial_mean(trial, "retry", "db.requests"));
    cr_expect_eq(trial_mean(trial, "breaker", "cache.fetches"),
                 trial_mean(trial, "breaker", "db.requests"));
}

/* When the rate falls, the stale answers to the earlier reads are still being given. */
Test(cache, a_stale_answer_belongs_to_the_time_of_its_read)
{
    g_autoptr(Trial) trial =
        TRIAL(ONE_KEY, "db.service_time=1h", "quiet={at: 5s, set: {w.rate: 10/s}}",
              "cache={kind: cache, ttl: 1s, start: filled, on_error: serve-stale, timeout: 2s,"
              " next: db}");
    expect_exactly(trial, NULL, "cache.stale_share@quiet", 1);
}
