/* Figures over a tier's nodes, while some of them are down or have left. */
#include "support/trial.h"

#include <math.h>

static const char EVEN[] =
    "duration: 30s\nreplications: 2\n"
    "workloads: {w: {to: db, rate: 1200/s, arrivals: constant}}\n"
    "tiers:\n"
    "  db: {kind: store, nodes: 4, placement: round-robin, workers: 8, service_time: 10ms}\n";

/* Each node gets thousands of requests, and round robin is even to within one or two. */
static void expect_near(const Trial *trial, const char *variant, const char *metric, double value)
{
    cr_expect_float_eq(trial_mean(trial, variant, metric), value, 0.002 * value, "%s of %s is %g",
                       metric, variant, trial_mean(trial, variant, metric));
}

Test(members, a_node_counts_only_while_it_is_up_and_a_member)
{
    g_autoptr(Trial) trial = TRIAL(EVEN, "variants={left: {e: {at: 10s, leave: db/0}},"
                                         " dead: {db.eject_after: 0s, e: {at: 10s, crash: db/0}},"
                                         " joined: {db.nodes: 2, e: {at: 10s, join: db}}}");
    const char *const variants[] = {"left", "dead", "joined"};
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        expect_near(trial, variants[i], "db.imbalance", 1);
        expect_near(trial, variants[i], "db.imbalance@e", 1);
        expect_near(trial, variants[i], "db/min.rate@e", 400);
        expect_near(trial, variants[i], "db.utilization@e", 0.5);
        expect_near(trial, variants[i], "db.offered_load@e", 0.5);
    }
}

Test(members, a_node_that_served_for_a_moment_is_not_the_busiest)
{
    g_autoptr(Trial) trial = TRIAL(EVEN, "e={at: 1us, leave: db/0}");
    expect_near(trial, NULL, "db.imbalance", 1);
    expect_near(trial, NULL, "db/max.rate", 400);
}

Test(members, a_node_that_has_left_counts_until_its_keys_have_moved)
{
    g_autoptr(Trial) trial =
        TRIAL(EVEN, "db.placement=rendezvous", "db.migration=1/s", "e={at: 10s, leave: db/0}",
              "f={at: 10s, slow: db/0, by: 10x}", "phases={late: [20s, 30s]}");
    expect_exactly(trial, NULL, "db/max.utilization@late", 1);
    cr_expect_eq(trial_mean(trial, NULL, "db/max.queue_max"),
                 trial_mean(trial, NULL, "db/0.queue_max"));
}

Test(members, a_dead_cache_answers_nothing_even_if_its_callers_go_around_it)
{
    g_autoptr(Trial) trial =
        TRIAL(EVEN, "w.to=c", "c={kind: cache, next: db}", "e={at: 15s, crash: c}");
    expect_exactly(trial, NULL, "w.success", 1);
    expect_exactly(trial, NULL, "c.success@e", 0);
}

/* The first half needs 12 of the 32 workers, and the second 120. */
Test(members, offered_load_is_the_mean_of_its_parts)
{
    g_autoptr(Trial) trial = TRIAL(EVEN, "e={at: 15s, set: {db.service_time: 100ms}}");
    const double within_one_round_of_services = 0.1 / 15;
    cr_expect_float_eq(trial_mean(trial, NULL, "db.offered_load"), (12 + 120) / 2.0 / 32,
                       within_one_round_of_services * 120 / 32);
}

Test(members, imbalance_is_never_below_one)
{
    g_autoptr(Trial) trial = TRIAL(EVEN, "replications=20", "db.nodes=1", "db.placement=random",
                                   "e={at: 1s, join: db, count: 8, for: 10ms}");
    const MetricRecord *imbalance = trial_metric(trial, NULL, "db.imbalance");
    for (size_t i = 0; i < 20; i++)
        cr_expect_geq(imbalance->samples[i], 1);
}
