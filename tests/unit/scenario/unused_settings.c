#include "support/trial.h"

static const char CACHED[] = "duration: 5s\n"
                             "workloads: {r: {to: c, rate: 500/s, keys: {count: 1000}}}\n"
                             "tiers:\n"
                             "  c: {kind: cache, next: db}\n"
                             "  db: {kind: store, nodes: 4, service_time: 1ms}\n";

Test(unused_settings, are_refused)
{
    static const char *const cases[][2] = {
        {"db.discipline=lifo", "'discipline' has no meaning"},
        {"db.drop_expired=true", "'drop_expired' has no meaning"},
        {"e={at: 1s, set: {db.queue: 0}}", "'queue' has no meaning"},
        {"e={at: 1s, set: {c.xfetch: 1}}", "'xfetch' has no meaning"},
        {"db={kind: store, workers: 2, queue: 0, discipline: lifo}", "nothing waits"},
        {"r.cost=5", "'cost' has no meaning"},
        {"r.keys.format=u{}", "format' has no meaning"},
        {"db.migration=1/s", "'migration' has no meaning"},
        {"x={kind: limiter, limit: 1/s, next: c}", "'x'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        EXPECT_REFUSED(cases[i][1], CACHED, cases[i][0]);
}

Test(unused_settings, an_unrelated_set_event_hides_none_of_them)
{
    g_autoptr(Reader) reader = reader_create();
    cr_expect_null(READ(reader, CACHED, "e={at: 1s, set: {c.service_time: 2ms}}",
                        "c={kind: cache, xfetch: 1, stale_while_revalidate: 30s, eviction: sieve,"
                        " queue: 5, next: db}"));
    cr_expect_eq(reader->problems->len, 4);
}

Test(unused_settings, one_that_has_an_effect_somewhere_is_accepted)
{
    static const char *const cases[][2] = {
        {"c.xfetch=1", "e={at: 1s, set: {c.ttl: 1s}}"},
        {"db.queue=5", "variants={unlimited: {}, limited: {db.workers: 4}}"},
        {"db.queue=5", "sweep.db.workers=[unlimited, 4]"},
        {"x={kind: limiter, limit: 1/s, next: c}", "variants={open: {}, limited: {r.to: x}}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Reader) reader = reader_create();
        cr_expect_not_null(READ(reader, CACHED, cases[i][0], cases[i][1]), "%s", cases[i][1]);
    }
}
