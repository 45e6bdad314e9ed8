#include "placement/circle.h"
#include "placement/remap.h"
#include "support/accuracy.h"
#include "support/layouts.h"
#include "theory/statistics.h"

#include <math.h>

enum { MAX_LAYOUTS = 400 };

/* Of a figure over independent layouts. */
static Estimate over_layouts(const char *scheme, unsigned nodes, size_t count,
                             double (*figure)(const Placement *))
{
    double values[MAX_LAYOUTS];
    g_autofree char *node_count = g_strdup_printf("%u", nodes);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(Layouts) layouts = layouts_create();
        layouts->seed = i;
        values[i] = figure(layouts_place(layouts, scheme, node_count));
    }
    return estimate_mean(values, count);
}

static double arc_before(const Circle *circle, size_t point)
{
    const size_t previous = (point + circle->count - 1) % circle->count;
    return (double)(circle->points[point].position - circle->points[previous].position) * 0x1p-64;
}

/* What each node holds of the circle, replicas included, as a multiple of the mean. */
static double *loads_of(const Placement *placement, uint32_t replicas)
{
    const Circle *circle = placement->state;
    double *loads = g_new0(double, placement->layout.member_count);
    for (size_t i = 0; i < circle->count; i++) {
        uint32_t nodes[3];
        circle_walk(placement, circle->points[i].position, nodes, replicas);
        for (uint32_t r = 0; r < replicas; r++)
            loads[nodes[r]] += arc_before(circle, i) * placement->layout.member_count / replicas;
    }
    return loads;
}

static double busiest_with(const Placement *placement, uint32_t replicas)
{
    g_autofree double *loads = loads_of(placement, replicas);
    double max = 0;
    for (uint32_t i = 0; i < placement->layout.member_count; i++)
        max = fmax(max, loads[i]);
    return max;
}

static double busiest(const Placement *placement)
{
    return busiest_with(placement, 1);
}

static double busiest_of_three_replicas(const Placement *placement)
{
    return busiest_with(placement, 3);
}

static double spread(const Placement *placement)
{
    g_autofree double *loads = loads_of(placement, 1);
    double squares = 0;
    for (uint32_t i = 0; i < placement->layout.member_count; i++)
        squares += (loads[i] - 1) * (loads[i] - 1);
    return sqrt(squares / placement->layout.member_count);
}

Test(schemes, the_busiest_node_by_points_and_nodes)
{
    /* Each allowance is half the figure's last digit. */
    static const struct {
        unsigned points, nodes, layouts;
        double expected, allowance;
    } cases[] = {
        {1, 4, 400, 2.08, 0.005},     {1, 100, 400, 5.19, 0.005},    {1, 1000, 100, 7.5, 0.05},
        {16, 4, 400, 1.27, 0.005},    {16, 100, 200, 1.74, 0.005},   {16, 1000, 50, 2.01, 0.005},
        {256, 4, 400, 1.065, 0.0005}, {256, 100, 50, 1.164, 0.0005}, {256, 1000, 12, 1.215, 0.0005},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *scheme = g_strdup_printf("{vnodes: %u}", cases[i].points);
        g_autofree char *what = g_strdup_printf("A ring of %u nodes with %u points each",
                                                cases[i].nodes, cases[i].points);
        expect_estimate(over_layouts(scheme, cases[i].nodes, cases[i].layouts, busiest),
                        UNIT_FACTOR,
                        (Claim){what, "the largest of n gamma variates", .metric = "imbalance",
                                .expected = cases[i].expected, .allowance = cases[i].allowance});
    }
}

Test(schemes, the_spread_of_a_ring_is_as_in_the_jump_hash_paper)
{
    static const double expected[] = {0.998, 0.315, 0.0997, 0.0316};
    for (unsigned i = 0, points = 1; i < G_N_ELEMENTS(expected); i++, points *= 10) {
        g_autofree char *scheme = g_strdup_printf("{vnodes: %u}", points);
        g_autofree char *what = g_strdup_printf("A ring with %u points a node", points);
        /* The allowance is half the last digit, at most. */
        expect_estimate(over_layouts(scheme, 1000, points < 1000 ? 20 : 5, spread), UNIT_SHARE,
                        (Claim){what, "Lamping and Veach", .metric = "spread",
                                .expected = expected[i], .allowance = expected[i] * 0.0016});
    }
}

/* The busiest node is the one after the longest arc. Picking it by its count would add noise. */
static double peak_after_longest_arc(const Placement *placement)
{
    const Circle *circle = placement->state;
    size_t longest = 0;
    for (size_t i = 0; i < circle->count; i++)
        longest = arc_before(circle, i) > arc_before(circle, longest) ? i : longest;
    g_autofree double *shares = placement_shares(placement, 150000);
    return shares[circle->points[longest].node] * (double)circle->count;
}

Test(schemes, multi_probe_peaks_at_k_over_k_less_one)
{
    enum { NODES = 100 };
    for (unsigned probes = 2; probes <= 21; probes += 19) {
        g_autofree char *scheme = g_strdup_printf("{scheme: multi-probe, probes: %u}", probes);
        g_autofree char *what = g_strdup_printf("Multi-probe hashing with %u probes", probes);
        const double limit = probes / (probes - 1.0);
        /* The formula is for many nodes, and is off by about one part in their count. */
        expect_estimate(over_layouts(scheme, NODES, 20, peak_after_longest_arc), UNIT_FACTOR,
                        (Claim){what, "K ÷ (K - 1)", .metric = "imbalance", .expected = limit,
                                .allowance = limit / NODES});
    }
}

static double moved_by_a_leave(const Placement *placement)
{
    return remap_measure(placement, layouts_without(placement, 500), REMAP_MAX_KEYS, NULL).fraction;
}

Test(schemes, maglev_changes_little_more_than_it_must)
{
    expect_estimate(over_layouts("maglev", 1000, 16, moved_by_a_leave), UNIT_SHARE,
                    (Claim){"Maglev, 65,537 entries, 1 of 1,000 nodes leaves",
                            "a separate simulation", .metric = "remap_fraction", .expected = 0.0067,
                            .allowance = 0.00005});
}

static double moved_by_a_join(const Placement *placement)
{
    const Remap remap =
        remap_measure(placement, layouts_with(placement, "new"), REMAP_MAX_KEYS, NULL);
    cr_expect_eq(remap.needless, 0, "%s", placement->scheme->name);
    return remap.fraction;
}

Test(schemes, a_join_moves_only_the_new_nodes_share)
{
    /* Jump hash has no layout to draw, so it is allowed three standard deviations of its keys. */
    expect_estimate(over_layouts("jump", 10, 2, moved_by_a_join), UNIT_SHARE,
                    (Claim){"Jump hash, 10 to 11 nodes", "1 ÷ 11", .metric = "remap_fraction",
                            .expected = 1 / 11.0, .allowance = 3 * sqrt(10 / 121.0 / 1e6)});
    expect_estimate(over_layouts("rendezvous", 10, 6, moved_by_a_join), UNIT_SHARE,
                    (Claim){"Rendezvous, 10 to 11 nodes", "1 ÷ 11", .metric = "remap_fraction",
                            .expected = 1 / 11.0});
}

Test(schemes, allocated_points_even_out_replicas_better_than_sixteen_times_as_many_random_ones)
{
    const Estimate allocated =
        over_layouts("{vnodes: 16, allocate_for: 3}", 100, 8, busiest_of_three_replicas);
    const Estimate drawn = over_layouts("{vnodes: 256}", 100, 8, busiest_of_three_replicas);
    cr_expect_lt(allocated.high, drawn.low, "%g against %g", allocated.mean, drawn.mean);
}

static const char QUEUES[] =
    "duration: 2.5s\nwarmup: 500ms\nreplications: 10\nworkloads: {w: {to: app, rate: 50000/s}}\n"
    "tiers: {app: {kind: service, nodes: 100, workers: 1, service_time: {exponential: 1ms}}}";

Test(schemes, two_choices)
{
    g_autoptr(Trial) trial =
        TRIAL(QUEUES, "app.placement=two-choices", "variants={half: {}, busy: {w.rate: 90000/s}}");
    /* Each allowance is half the last digit. */
    EXPECT_CLAIM(trial, "Two choices of 100 queues, 50% load", "a separate simulation",
                 .variant = "half", "w.latency_mean", 1.268e-3, .allowance = 5e-7);
    EXPECT_CLAIM(trial, "Two choices of 100 queues, 90% load", "a separate simulation",
                 .variant = "busy", "w.latency_mean", 2.656e-3, .allowance = 5e-7);
}

Test(schemes, round_robin_gives_each_queue_erlang_arrivals)
{
    g_autoptr(Trial) trial =
        TRIAL(QUEUES, "app.placement=round-robin", "app.nodes=2", "w.rate=1000/s", "duration=30s");
    /* The root of s = (1 / (2 - s))^2 in (0, 1). */
    const double root = (3 - sqrt(5)) / 2;
    EXPECT_CLAIM(trial, "Round robin over 2 queues, 50% load", "E2/M/1", .metric = "w.latency_mean",
                 .expected = 1e-3 / (1 - root));
}

Test(schemes, least_loaded_without_queues_loses_what_one_pool_would)
{
    g_autoptr(Trial) trial = TRIAL(QUEUES, "app.placement=least-loaded", "app.nodes=3",
                                   "app.queue=0", "w.rate=2000/s", "duration=10s");
    EXPECT_CLAIM(trial, "Least loaded of 3 servers with no queue", "Erlang B",
                 .metric = "w.rejected_share", .expected = 4 / 19.0);
    EXPECT_CLAIM(trial, "The same, at one of them", "a third", .metric = "app/0.utilization",
                 .expected = 2 * (15 / 19.0) / 3);
}
