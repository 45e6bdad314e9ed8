#include "experiment/result_writer.h"
#include "support/trial.h"

#define SWEPT                                                                                      \
    "duration: 1s\nreplications: 2\n"                                                              \
    "workloads: {w: {to: db, rate: 100/s, arrivals: constant}}\n"                                  \
    "tiers: {db: {kind: store, nodes: 9}}\n"                                                       \
    "variants: {a: {}, b: {db.nodes: 7, w.rate: 1/s}}\n"                                           \
    "sweep: {db.nodes: [1, 2, 3], w.rate: [10/s, 20/s]}\n"

static char *names(const Trial *trial)
{
    GString *all = g_string_new(NULL);
    for (size_t i = 0; i < trial->run->variant_count; i++)
        g_string_append_printf(all, "%s;", trial->run->variants[i].name);
    return g_string_free(all, FALSE);
}

Test(sweep, crosses_its_axes_with_the_variants_and_beats_them)
{
    g_autoptr(Trial) trial = TRIAL(SWEPT);
    cr_assert_eq(trial->run->variant_count, 12);
    expect_exactly(trial, "b, db.nodes=3, w.rate=20/s", "w.requests", 20);
    expect_exactly(trial, "b, db.nodes=2, w.rate=10/s", "db/mean.requests", 5);
    expect_exactly(trial, "a, db.nodes=1, w.rate=20/s", "db/mean.requests", 20);
}

Test(sweep, loses_to_an_assignment_and_its_source_says_so)
{
    g_autoptr(Trial) trial = TRIAL(SWEPT, "tiers.db.nodes=5", "variants=null");
    g_autoptr(Trial) again = TRIAL(trial->run->source);
    g_autofree char *all = names(again);
    cr_expect_str_eq(all, "w.rate=10/s;w.rate=20/s;");
    expect_exactly(again, "w.rate=20/s", "db/mean.requests", 4);
}

Test(sweep, an_assignment_within_a_swept_map_holds_at_every_point)
{
    g_autoptr(Trial) trial =
        TRIAL(SWEPT, "variants=null", "sweep={w.keys: [{zipf: 1}, {zipf: 2}]}", "w.keys.count=1");
    cr_assert_eq(trial->run->variant_count, 2);
    for (size_t i = 0; i < 2; i++)
        expect_exactly(trial, trial->run->variants[i].name, "db.hottest_share", 1);
}

Test(sweep, takes_events_and_leaves_a_variant_without_one_alone)
{
    g_autoptr(Trial) trial = TRIAL(SWEPT, "variants={calm: {}, rough: {down: {at: 0s, crash: db}}}",
                                   "sweep=null", "sweep.down.for=[100ms, 500ms]");
    expect_exactly(trial, "calm, down.for=500ms", "w.failed", 0);
    expect_exactly(trial, "rough, down.for=100ms", "w.failed", 10);
    expect_exactly(trial, "rough, down.for=500ms", "w.failed", 50);
}

Test(sweep, a_point_equals_the_same_settings_run_alone)
{
    g_autoptr(Trial) swept = TRIAL(SWEPT, "w.arrivals=poisson");
    g_autoptr(Trial) alone = TRIAL(SWEPT, "w.arrivals=poisson", "db.nodes=3", "w.rate=20/s");
    cr_expect_eq(trial_mean(swept, "a, db.nodes=3, w.rate=20/s", "db.imbalance"),
                 trial_mean(alone, "a", "db.imbalance"));
}

Test(sweep, expects_failure_by_variant_or_by_settings)
{
    g_autoptr(Trial) trial =
        TRIAL(SWEPT, "expect_fail=[{db.nodes: [1, 2], variant: B}, {w.rate: 20/s, db.nodes: 3}]");
    size_t count = 0;
    for (size_t i = 0; i < trial->run->variant_count; i++)
        count += trial->run->variants[i].expected == VERDICT_FAIL;
    cr_expect_eq(count, 4 + 2);
    cr_expect_eq(trial_variant(trial, "a, db.nodes=1, w.rate=10/s")->expected, VERDICT_PASS);
}

Test(sweep, a_gate_may_name_a_node_that_only_later_points_have)
{
    g_autoptr(Trial) trial = TRIAL(SWEPT, "gates=[db/2.requests < 100]");
    cr_expect_eq(trial_variant(trial, "a, db.nodes=1, w.rate=10/s")->verdict, VERDICT_UNCLEAR);
    cr_expect_eq(trial_variant(trial, "a, db.nodes=3, w.rate=10/s")->verdict, VERDICT_PASS);
}

Test(sweep, a_long_one_stores_every_point_but_no_series)
{
    g_autoptr(Trial) trial = TRIAL(SWEPT, "sweep.seed=[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]");
    cr_assert_eq(trial->run->variant_count, 132);
    cr_assert_gt(132, MAX_POINTS_WITH_SERIES);
    expect_exactly(trial, "b, db.nodes=3, w.rate=20/s, seed=11", "w.requests", 20);
    cr_expect_null(
        results_read_series(trial->results, trial->reader->arena, trial->run->variants, "db.rate"));
}

Test(sweep, faults_are_named)
{
    EXPECT_REFUSED("is empty", SWEPT, "sweep.db.nodes=[]");
    EXPECT_REFUSED("is not a list", SWEPT, "sweep.db.nodes=4");
    EXPECT_REFUSED("has 2 twice", SWEPT, "sweep.db.nodes=[2, 2]");
    EXPECT_REFUSED("did you mean 'nodes'", SWEPT, "sweep.db.nodez=[2]");
    EXPECT_REFUSED("unknown workload, tier or event 'bd'", SWEPT, "sweep.bd.nodes=[2]");
    EXPECT_REFUSED("the same for all variants", SWEPT, "sweep.name=[x]");
    EXPECT_REFUSED("would replace the sweep", SWEPT, "sweep.db=[{kind: store}]");
    EXPECT_REFUSED("takes up to", SWEPT, "sweep=[1]");
    EXPECT_REFUSED("nothing sets 'db.node'", SWEPT, "expect_fail=[{db.node: 1}]");
}
