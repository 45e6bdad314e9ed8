#include "support/process.h"
#include "support/scratch.h"
#include "theory/queueing.h"

#include <math.h>

static const double SERVICE = 0.01;

static const char MMC[] =
    "duration: 30s\nwarmup: 2s\nwindow: 10s\n"
    "workloads: {w: {to: db, rate: 750/s, keys: {count: 1}}}\n"
    "tiers: {db: {kind: store, workers: 4, service_time: {exponential: 10ms}}}\n";

static void solve(const char *gate, const char *goal, const char *range, double *passes,
                  double *fails)
{
    g_free(scratch_write("mmc.yaml", MMC));
    g_autoptr(Process) process =
        HERDSIM("solve", "mmc.yaml", "--set", gate, goal, range, "--format", "json");
    expect_status(process, 0);
    g_autoptr(json_t) json = process_json(process);
    cr_assert_eq(json_unpack(json, "{s:[{s:F, s:{s:F}}]}", "variants", "value", passes, "bracket",
                             "fails", fails),
                 0);
}

Test(solve, the_fewest_servers_are_those_of_erlang_c)
{
    unsigned servers = 8;
    while (mmc_response(750, SERVICE, servers) >= 0.012)
        servers++;
    double passes = 0;
    double fails = 0;
    solve("gates=[w.latency_mean < 12ms]", "--min", "db.workers=1..40", &passes, &fails);
    cr_expect_eq(passes, servers);
    cr_expect_eq(fails, servers - 1);
}

Test(solve, the_bracket_holds_the_highest_load_of_erlang_c)
{
    double rate = 100;
    while (mmc_response(rate, SERVICE, 4) < 0.015)
        rate += 0.1;
    double passes = 0;
    double fails = 0;
    solve("gates=[w.latency_mean < 15ms]", "--max", "w.rate=10/s..500/s", &passes, &fails);
    cr_expect(passes <= rate && rate <= fails, "%g is not from %g to %g", rate, passes, fails);
    /* 40 replications tell the mean to about 2%, and the load to 1%. Each edge may lie two of those
     * away, and a step or two of 1% further. */
    cr_expect_lt(fails - passes, 0.08 * rate);
}

/* In M/M/1, p99 is ln 100 ÷ (μ - λ). Runs of 30 s are too short for such a queue to settle. */
Test(solve, never_answers_more_load_than_a_long_run_can_take)
{
    g_free(scratch_write(
        "mm1.yaml", "duration: 30s\nworkloads: {w: {to: db, rate: 90/s, keys: {count: 1}}}\n"
                    "tiers: {db: {kind: store, workers: 1, service_time: {exponential: 10ms}}}\n"
                    "gates: [w.latency_p99 < 1s]\n"));
    g_autoptr(Process) process = HERDSIM("solve", "mm1.yaml", "--max", "w.rate=50/s..300/s");
    expect_status(process, 0);
    const double edge = 1 / SERVICE - log(100);
    g_autofree char *answer = query("results/herdsim.db", "SELECT value FROM solutions");
    /* It is on the safe side, by no more than a few of its steps of 1%. */
    cr_expect_leq(g_ascii_strtod(answer, NULL), edge);
    cr_expect_geq(g_ascii_strtod(answer, NULL), 0.97 * edge);
}
