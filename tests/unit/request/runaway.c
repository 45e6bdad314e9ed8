#include "model/simulate.h"
#include "support/trial.h"

#include <string.h>

/* The low limit keeps these quick: a million turns. */
#define OUTAGE                                                                                     \
    "duration: 10s\nreplications: 1\nlimits: {amplification: 2x}\n"                                \
    "workloads: {w: {to: db, rate: 1000/s}}\n"                                                     \
    "tiers: {db: {kind: store, service_time: {exponential: 1ms}}}\n"                               \
    "events: {x: {at: 1s, crash: db, for: 5s}}"

/* `reason` is NULL for a run that must finish. */
#define EXPECT_STOPPED(reason, ...) expect_stopped(reason, (const char *const[]){__VA_ARGS__, NULL})
static void expect_stopped(const char *reason, const char *const *scenario_and_assignments)
{
    g_autoptr(Reader) reader = reader_create();
    const Scenario *scenario = trial_read(reader, scenario_and_assignments);
    cr_assert(scenario, "%s", (const char *)reader->problems->pdata[0]);
    g_autoptr(Replication) replication = simulate(&scenario->variants[0].model, 1, (Controls){0});
    cr_expect_eq(replication->halt, reason ? HALT_BAD_INPUT : HALT_NONE, "%s",
                 replication->halt_reason);
    cr_expect(!reason || strstr(replication->halt_reason, reason), "%s", replication->halt_reason);
}

Test(runaway, retries_stop_at_the_limit_times_the_requests)
{
    EXPECT_STOPPED("'w' has retried calls 10M times", OUTAGE, "limits.amplification=20x",
                   "w.retry={attempts: unlimited, backoff: 1us, cap: 1us}");
}

Test(runaway, a_chain_of_retries_is_blamed_on_its_last_tier)
{
    g_autoptr(GString) tiers = g_string_new("tiers={db: {kind: store}");
    for (int i = 0; i <= 10; i++) {
        g_autofree char *next = i < 10 ? g_strdup_printf("t%d", i + 1) : g_strdup("db");
        g_string_append_printf(tiers,
                               ", t%d: {kind: service, service_time: 1us, next: %s, "
                               "retry: {attempts: 5, backoff: 0s}}",
                               i, next);
    }
    EXPECT_STOPPED("'t10' has retried calls", OUTAGE, g_string_append_c(tiers, '}')->str,
                   "w.to=t0");
}

Test(runaway, every_other_loop_has_the_same_guard)
{
    EXPECT_STOPPED("'c' has tried to save writes", OUTAGE, "w.to=c", "w.write_share=50%",
                   "c={kind: cache, next: db, write_policy: back, write_back_after: 1ns}");
    EXPECT_STOPPED("'c' has polled", OUTAGE, "w.to=c", "w.keys.count=1", "db.service_time=500ms",
                   "c={kind: cache, next: db, like: nginx, coalesce: node, poll_every: 1ns}");
    EXPECT_STOPPED("'db' has failed to move keys", OUTAGE, "db.nodes=2", "db.migration=1G/s",
                   "events.grow={at: 2s, join: db}");
    EXPECT_STOPPED("'w' has sent requests", OUTAGE, "db.nodes=2", "x.crash=db/0",
                   "db.placement=modulo", "w={to: db, clients: 10, think: 1us, keys: {count: 1}}");
}

Test(runaway, a_loop_in_which_no_time_passes_stops_early)
{
    EXPECT_STOPPED("at 1s 'w' has sent requests again and again, and no time passes", OUTAGE,
                   "db.nodes=2", "x.crash=db/0", "db.placement=modulo",
                   "w={to: db, clients: 1, keys: {count: 1}}");
}

Test(runaway, a_closed_loop_on_a_dead_tier_is_refused_before_the_run)
{
    EXPECT_REFUSED("'w' would send about 300G requests", OUTAGE, "limits=null", "duration=10m",
                   "x.for=5m", "db.service_time=50ms", "w={to: db, clients: 1000, think: 1us}");
}

Test(runaway, a_closed_loop_that_a_cache_speeds_up_goes_on)
{
    /* It is expected to send 12,000 requests, and sends 12M. */
    EXPECT_STOPPED(NULL, OUTAGE, "events=null", "limits=null", "duration=1m",
                   "db.service_time=100ms", "w={to: c, clients: 20, keys: {count: 10}}",
                   "c={kind: cache, next: db, service_time: 100us}");
}
