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
