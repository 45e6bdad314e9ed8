/* Each shortcut gives the results of the events that it skips. */
#include "engine/random.h"
#include "support/trial.h"

#define PICK(random, choices) (choices)[random_below(random, G_N_ELEMENTS(choices))]

static const char *const EVENTS[] = {
    "events={}",
    "events={e: {at: 330ms, slow: db/0, by: 3x, for: 200ms}}",
    "events={e: {at: 330ms, crash: db/0, for: 100ms}}",
    "events={e: {at: 330ms, join: db}}",
    "events={e: {at: 330ms, set: {a.keys.zipf: 0.5}, for: 100ms}}",
    "events={e: {at: 330ms, set: {a.keys.absent: 50%}, for: 100ms}}",
};

/* Times in whole milliseconds make arrivals, completions and timeouts coincide. */
Test(shortcuts, bookings_change_nothing)
{
    static const char *const arrivals[] = {
        "a.arrivals=poisson", "a.arrivals=constant",
        "a.arrivals={pattern: constant, bursts: {size: 7, every: 50ms}}"};
    static const char *const calls[] = {"b.rate=100/s", "b.timeout=3ms", "b.hedge=2ms",
                                        "b.write_share=20%", "a.timeout=4ms"};
    static const char *const services[] = {"db.service_time=1ms", "db.service_time=2ms",
                                           "db={kind: store, workers: 1, write_time: 1ms}",
                                           "db.service_time={exponential: 1.3ms}"};
    static const char *const shapes[] = {"db.nodes=1", "db.nodes=3", "db.drop_expired=true",
                                         "db.write_time={exponential: 2ms}"};
    Random random = random_stream(1, "bookings");
    for (int round = 0; round < 150; round++)
        EXPECT_INVARIANTS("duration: 1s\n"
                          "window: 100ms\n"
                          "workloads:\n"
                          "  a: {to: db, rate: 500/s}\n"
                          "  b: {to: db, rate: 200/s, retry: {backoff: 1ms, jitter: none}}\n"
                          "tiers: {db: {kind: store, workers: 1}}",
                          PICK(&random, arrivals), PICK(&random, calls), PICK(&random, services),
                          PICK(&random, shapes), PICK(&random, EVENTS));
}

Test(shortcuts, through_a_limiter_a_filter_and_two_caches_change_nothing)
{
    static const char *const times[] = {"gate.service_time=0s",
                                        "gate.service_time=1ms",
                                        "sieve.service_time=1ms",
                                        "near.service_time=1ms",
                                        "far.service_time={exponential: 1ms}",
                                        "db.service_time={exponential: 1ms}"};
    static const char *const options[] = {"gate.per=key",     "gate.algorithm=sliding-window",
                                          "gate.timeout=1ms", "near.coalesce=node",
                                          "near.leases=true", "near.write_policy=back",
                                          "far.xfetch=1",     "far.negative_ttl=50ms",
                                          "a.write_share=0%"};
    Random random = random_stream(1, "chains");
    for (int round = 0; round < 100; round++)
        EXPECT_INVARIANTS("duration: 600ms\n"
                          "window: 100ms\n"
                          "workloads:\n"
                          "  a: {to: gate, rate: 3000/s, write_share: 3%,\n"
                          "      keys: {count: 300, zipf: 1, absent: 10%}}\n"
                          "tiers:\n"
                          "  gate: {kind: limiter, limit: 280/100ms, next: sieve}\n"
                          "  sieve: {kind: filter, next: near}\n"
                          "  near: {kind: cache, nodes: 2, capacity: 10, ttl: 80ms, next: far}\n"
                          "  far: {kind: cache, nodes: 3, capacity: 40, ttl: 200ms, next: db}\n"
                          "  db: {kind: store, nodes: 2, write_time: 1ms}",
                          PICK(&random, times), PICK(&random, options), PICK(&random, options),
                          PICK(&random, EVENTS));
}

Test(shortcuts, follow_keys_that_an_event_changes_within_a_batch)
{
    EXPECT_INVARIANTS("duration: 1s\n"
                      "workloads: {a: {to: db, rate: 1000/s}}\n"
                      "tiers: {db: {kind: store, nodes: 5}}\n"
                      "events: {e: {at: 500ms, set: {a.keys.zipf: 0.5}}}");
}
