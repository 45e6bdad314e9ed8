#include "placement/owners.h"
#include "placement/real/md5.h"
#include "placement/remap.h"
#include "support/layouts.h"
#include "support/trial.h"

#include <math.h>
#include <string.h>

static const char TIER[] = "duration: 2s\nreplications: 1\nworkloads: {w: {to: db, rate: 6000/s}}\n"
                           "tiers: {db: {kind: store, nodes: 3, service_time: {exponential: 5ms}}}";

Test(placement, a_ring_in_degrees_moves_one_arc)
{
    g_autoptr(Layouts) layouts = layouts_create();
    const Placement *before = layouts_place(
        layouts, "{hash: none, tokens: {a: 90, b: 180, c: 270, d: 360, e: 330}}", "[a, b, c, d]");
    const Placement *after = layouts_with(before, "e");
    static const uint32_t cases[][3] = {
        {45, 0, 0}, {130, 1, 1}, {240, 2, 2}, {300, 3, 4}, {350, 3, 3}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        cr_expect_eq(placement_owner(before, cases[i][0]), cases[i][1]);
        cr_expect_eq(placement_owner(after, cases[i][0]), cases[i][2]);
    }
}

Test(placement, a_key_goes_to_the_point_at_or_after_it_and_wraps)
{
    g_autoptr(Layouts) layouts = layouts_create();
    const Placement *ring =
        layouts_place(layouts, "{hash: none, tokens: {A: [100, 600], B: [300, 850]}}", "[A, B]");
    static const uint64_t cases[][2] = {
        {450, 0}, {920, 0}, {300, 1}, {301, 0}, {850, 1}, {0, 0}, {UINT64_C(1) << 54 | 200, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        cr_expect_eq(placement_owner(ring, cases[i][0]), cases[i][1]);
}

Test(placement, shares_follow_weights)
{
    /* Rings are off by a few times one over the root of their points, and the rest by chance. */
    static const struct {
        const char *scheme;
        double tolerance;
    } cases[] = {{"rendezvous", 0.03},
                 {"maglev", 0.03},
                 {"redis", 0.03},
                 {"{vnodes: 10000}", 0.05},
                 {"{total_points: 100000}", 0.05},
                 {"{scheme: cassandra, vnodes: 10000}", 0.05}};
    static const double weights[] = {1, 2, 2, 5};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Layouts) layouts = layouts_create();
        g_autofree double *shares = placement_shares(
            layouts_place(layouts, cases[i].scheme, "{a: 1, b: 2, c: 2, d: 5}"), 150000);
        for (size_t node = 0; node < G_N_ELEMENTS(weights); node++)
            cr_expect_float_eq(shares[node] * 10 / weights[node], 1, cases[i].tolerance, "%s",
                               cases[i].scheme);
    }
}

Test(placement, the_next_replica_is_who_inherits_the_key)
{
    static const char *const schemes[] = {"ring", "rendezvous", "nginx", "cassandra",
                                          "{vnodes: 8, allocate_for: 2}"};
    for (size_t i = 0; i < G_N_ELEMENTS(schemes); i++) {
        g_autoptr(Layouts) layouts = layouts_create();
        const Placement *all = layouts_place(
            layouts, schemes[i],
            "{a: 1, b: 1, c: 3, d: 1, e: 2, f: 1, g: 1, h: 1, i: 1, j: 1, k: 1, l: 1}");
        const Placement *fewer = layouts_without(all, 2);
        for (uint64_t key = 0; key < 2000; key++) {
            uint32_t nodes[2];
            placement_replicas(all, key, nodes, 2);
            cr_assert_eq(placement_owner(all, key), nodes[0], "%s", schemes[i]);
            cr_assert_eq(placement_owner(fewer, key), nodes[nodes[0] == 2], "%s", schemes[i]);
        }
    }
}

Test(placement, a_long_list_of_replicas_has_each_node_once_and_extends_a_short_one)
{
    enum { NODES = 60, FEW = 20 };
    g_autoptr(Layouts) layouts = layouts_create();
    const Placement *ring = layouts_place(layouts, "ring", "60");
    uint32_t all[NODES];
    uint32_t few[FEW];
    placement_replicas(ring, 7, all, NODES);
    placement_replicas(ring, 7, few, FEW);
    cr_expect_arr_eq(all, few, sizeof few);
    uint64_t seen = 0;
    for (size_t i = 0; i < NODES; i++)
        seen |= UINT64_C(1) << all[i];
    cr_expect_eq(seen, (UINT64_C(1) << NODES) - 1);
}

Test(placement, replicas_reach_a_node_too_light_to_have_a_point)
{
    g_autoptr(Layouts) layouts = layouts_create();
    uint32_t nodes[2];
    placement_replicas(layouts_place(layouts, "ketama", "{a: 1, b: 1000}"), 7, nodes, 2);
    cr_expect(nodes[0] == 1 && nodes[1] == 0);
}

Test(placement, cached_owners_are_the_true_ones)
{
    g_autoptr(Layouts) layouts = layouts_create();
    const Placement *plain = layouts_place(layouts, "kafka", "100000");
    PlacementLayout layout = plain->layout;
    layout.keys_recur = true;
    const Placement *caching = placement_create(&layouts->memory, &layout);
    Random random = random_stream(1, "keys");
    uint64_t keys[1000];
    uint32_t owners[G_N_ELEMENTS(keys)];
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        keys[i] = random_below(&random, 20) | random_below(&random, 3) << 20 |
                  random_below(&random, 2) << 63;
    caching->scheme->owners(caching, keys, owners, G_N_ELEMENTS(keys));
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        cr_assert_eq(owners[i], placement_owner(plain, keys[i]));
}

Test(placement, md5_agrees_with_glib_at_every_length)
{
    enum { LENGTHS = 203 };
    char bytes[LENGTHS];
    KeyText texts[LENGTHS];
    Md5 digests[LENGTHS];
    for (size_t i = 0; i < LENGTHS; i++) {
        bytes[i] = (char)hash_number(i);
        texts[i] = (KeyText){bytes, i * 37 % LENGTHS};
    }
    md5_digests(texts, digests, LENGTHS);
    for (size_t i = 0; i < LENGTHS; i++) {
        g_autofree char *expected =
            g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)bytes, texts[i].length);
        const uint32_t *words = digests[i].words;
        g_autofree char *actual = g_strdup_printf(
            "%08x%08x%08x%08x", GUINT32_SWAP_LE_BE(words[0]), GUINT32_SWAP_LE_BE(words[1]),
            GUINT32_SWAP_LE_BE(words[2]), GUINT32_SWAP_LE_BE(words[3]));
        cr_assert_str_eq(actual, expected);
    }
}

static uint32_t slot_owner(const Placement *placement, uint64_t slot)
{
    uint32_t node = 0;
    placement->scheme->locate(placement, &slot, &node, 1);
    return node;
}

Test(placement, redis_starts_with_the_ranges_of_redis_cli)
{
    g_autoptr(Layouts) layouts = layouts_create();
    static const uint32_t last_slots[][3] = {{3, 0, 5460}, {3, 1, 10922}, {5, 0, 3276},
                                             {5, 1, 6553}, {5, 2, 9829},  {5, 3, 13106}};
    for (size_t i = 0; i < G_N_ELEMENTS(last_slots); i++) {
        const Placement *redis = layouts_place(layouts, "redis", last_slots[i][0] == 3 ? "3" : "5");
        cr_expect_eq(slot_owner(redis, last_slots[i][2]), last_slots[i][1]);
        cr_expect_eq(slot_owner(redis, last_slots[i][2] + 1), last_slots[i][1] + 1);
    }
}

static void expect_even_with_no_needless_move(const Placement *before, const Placement *after)
{
    uint32_t counts[256] = {0};
    for (uint64_t slot = 0; slot < 16384; slot++) {
        const uint32_t from = slot_owner(before, slot);
        const uint32_t to = slot_owner(after, slot);
        counts[to]++;
        if (from != to && layout_find(&after->layout, from) >= 0 &&
            layout_find(&before->layout, to) >= 0)
            cr_assert_fail("slot %u moved from %u to %u", (unsigned)slot, from, to);
    }
    for (uint32_t i = 0; i < after->layout.member_count; i++)
        cr_assert_lt(
            fabs(counts[after->layout.members[i].node] - 16384.0 / after->layout.member_count), 1);
}

Test(placement, redis_rebalances_with_as_few_slots_as_it_can)
{
    g_autoptr(Layouts) layouts = layouts_create();
    const Placement *before = layouts_place(layouts, "redis", "3");
    for (uint32_t step = 0; step < 200; step++) {
        const Placement *after =
            step % 4 == 3 ? layouts_without(before, before->layout.members[step % 3].node)
                          : layouts_with(before, "new");
        expect_even_with_no_needless_move(before, after);
        before = after;
    }
}

Test(placement, only_a_fixed_total_of_points_moves_keys_between_old_nodes)
{
    g_autoptr(Layouts) layouts = layouts_create();
    const Placement *fixed = layouts_place(layouts, "{total_points: 1024}", "8");
    const Placement *allocated = layouts_place(layouts, "{vnodes: 16, allocate_for: 3}", "8");
    cr_expect_gt(remap_measure(fixed, layouts_with(fixed, "new"), REMAP_MAX_KEYS, NULL).needless,
                 0.02);
    cr_expect_eq(
        remap_measure(allocated, layouts_with(allocated, "new"), REMAP_MAX_KEYS, NULL).needless, 0);
}

Test(placement, the_allocator_leaves_the_first_nodes_their_drawn_points)
{
    static const char *const counts[] = {"1", "3", "4", "5"};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_autoptr(Layouts) layouts = layouts_create();
        const Placement *drawn = layouts_place(layouts, "{vnodes: 1}", counts[i]);
        const Placement *allocated =
            layouts_place(layouts, "{vnodes: 1, allocate_for: 4}", counts[i]);
        cr_expect_eq(remap_measure(drawn, allocated, REMAP_MAX_KEYS, NULL).fraction == 0,
                     drawn->layout.member_count <= 4, "%s nodes", counts[i]);
    }
}

static void expect_every_move_counted(const Placement *before, const Placement *after)
{
    const uint64_t keys = before->layout.keys->key_count;
    double moved = 0;
    for (uint64_t key = 0; key < keys; key++)
        moved += placement_owner(before, key) != placement_owner(after, key);
    cr_expect_gt(moved, 0);
    cr_expect_eq(remap_measure(before, after, REMAP_MAX_KEYS, NULL).fraction, moved / (double)keys);
}

Test(placement, a_large_rendezvous_rules_out_only_keys_that_stay)
{
    g_autoptr(Layouts) layouts = layouts_create();
    const Demand demand = {.keys = &(KeysSpec){.count = 20000}};
    layouts->keys = key_space_make(layouts->reader->arena, &demand, 1);
    g_autoptr(GString) nodes = g_string_new("{heavy: 9");
    for (int i = 0; i < 99; i++)
        g_string_append_printf(nodes, ", n%d: %d", i, 1 + i % 2);
    const Placement *all = layouts_place(layouts, "rendezvous", g_string_append(nodes, "}")->str);
    expect_every_move_counted(all, layouts_with(all, "new"));
    expect_every_move_counted(all, layouts_without(all, 0));
    expect_every_move_counted(all, layouts_without(layouts_with(all, "new"), 50));
}

Test(placement, round_robin_keeps_to_the_weights)
{
    g_autoptr(Trial) trial = TRIAL(TIER, "db.placement=round-robin", "db.nodes={a: 1, b: 2, c: 3}",
                                   "w.arrivals=constant");
    cr_expect_float_eq(trial_mean(trial, NULL, "db/a.requests"), 2000, 1.5);
    cr_expect_float_eq(trial_mean(trial, NULL, "db/c.requests"), 6000, 1.5);
}

Test(placement, balancers_by_load_keep_near_the_weights)
{
    g_autoptr(Trial) trial =
        TRIAL(TIER, "db.nodes={a: 1, b: 2, c: 3}", "db.service_time=100ms",
              "variants={least: {db.placement: least-loaded}, two: {db.placement: two-choices}}");
    cr_expect_float_eq(trial_mean(trial, "least", "db.hottest_share"), 0.5, 0.01);
    cr_expect_float_eq(trial_mean(trial, "two", "db.hottest_share"), 0.5, 0.01);
}

Test(placement, bounded_loads_hold_a_celebrity_to_the_factor)
{
    g_autoptr(Trial) trial =
        TRIAL(TIER, "db.nodes=4", "db.service_time=100ms", "w.keys.celebrities={0: 40%}",
              "variants={ring: {}, bounded: {db.placement: bounded-load}, loose: {db.placement: "
              "{scheme: bounded-load, factor: 4}}}");
    cr_expect_float_eq(trial_mean(trial, "bounded", "db.imbalance"), 1.25, 0.03);
    cr_expect_gt(trial_mean(trial, "ring", "db.imbalance"), 2);
    expect_exactly(trial, "loose", "db.imbalance", trial_mean(trial, "ring", "db.imbalance"));
}

Test(placement, real_programs_hash_the_format)
{
    g_autoptr(Trial) trial =
        TRIAL(TIER, "db.placement=redis",
              "variants={tagged: {w.keys.format: '{user}:{}'}, plain: {w.keys.format: 'user:{}'}}");
    expect_exactly(trial, "tagged", "db.hottest_share", 1);
    cr_expect_lt(trial_mean(trial, "plain", "db.hottest_share"), 0.36);
}

/* FNV-1a leaves keys that differ only in their last bytes close together on the ring. */
Test(placement, ketama_takes_the_hash_that_a_scenario_names)
{
    g_autoptr(Trial) trial =
        TRIAL(TIER, "db.nodes=[alpha, beta]", "w.keys={count: 100, format: 'user:{}'}",
              "variants={md5: {db.placement: ketama}, "
              "fnv: {db.placement: {scheme: ketama, hash: fnv1a_64}}}");
    expect_exactly(trial, "fnv", "db.hottest_share", 1);
    cr_expect_lt(trial_mean(trial, "md5", "db.hottest_share"), 0.7);
}

Test(placement, every_scheme_keeps_the_invariants_through_changes)
{
    for (const Scheme *const *scheme = SCHEMES; *scheme; scheme++) {
        g_autofree char *placement = g_strconcat("db.placement=", (*scheme)->name, NULL);
        EXPECT_INVARIANTS(TIER, placement, "duration=1s", "w.keys.count=5000", "w.write_share=10%",
                          "w.timeout=10ms", "grow={at: 200ms, join: db, for: 500ms}",
                          "down={at: 300ms, crash: db/1, for: 100ms}");
    }
}

Test(placement, what_a_scheme_cannot_do_is_refused)
{
    EXPECT_REFUSED("'jump' placement cannot follow", TIER, "db.placement=jump",
                   "db.nodes={a: 1, b: 2}");
    EXPECT_REFUSED("can only change at its last node, which at 1s is db/2", TIER,
                   "db.placement=jump", "go={at: 1s, leave: db/0}");
    EXPECT_REFUSED("cannot route around", TIER, "db.placement=kafka", "db.eject_after=1s");
    EXPECT_REFUSED("whole weights", TIER, "db.placement=ketama", "db.nodes={a: 1, b: 1.5}");
    EXPECT_REFUSED("with and without its port", TIER, "db.placement=ketama",
                   "db.nodes=[a, 'a:11211']");
    EXPECT_REFUSED("the next is 1009", TIER, "db.placement={scheme: maglev, entries: 1000}");
    EXPECT_REFUSED("too few for", TIER, "db.placement=redis", "db.nodes=20000");
    EXPECT_REFUSED("'total_points' and 'vnodes'", TIER,
                   "db.placement={vnodes: 4, total_points: 9}");
    EXPECT_REFUSED("would take too long", TIER, "db.placement={vnodes: 1M, allocate_for: 2}");
    EXPECT_REFUSED("add 'hash: none'", TIER, "db.placement={tokens: {0: 1, 1: 2, 2: 3}}");
    EXPECT_REFUSED("given twice", TIER, "db.placement={hash: none, tokens: {0: 1, 1: 2, 2: 2}}");
    EXPECT_REFUSED("the node '3' has no tokens", TIER,
                   "db.placement={hash: none, tokens: {0: 1, 1: 2, 2: 3}}",
                   "grow={at: 1s, join: db}");
    EXPECT_REFUSED("one {} for the key's number", TIER, "w.keys.format=user");
    EXPECT_REFUSED("has the formats 'a{}' and 'b{}'", TIER, "db.placement=nginx",
                   "w.keys.format='a{}'", "v={to: db, rate: 1/s, keys: {format: 'b{}'}}");
}

static void expect_same_owners(const Placement *shared, const Placement *fresh)
{
    const Scheme *scheme = shared->scheme;
    for (uint64_t key = 0; key < 3000; key++) {
        uint32_t nodes[2][3] = {0};
        placement_replicas(shared, key, nodes[0], 3);
        placement_replicas(fresh, key, nodes[1], 3);
        if (placement_owner(shared, key) != placement_owner(fresh, key) ||
            memcmp(nodes[0], nodes[1], sizeof nodes[0]) != 0)
            cr_assert_fail("%s differs at %u members", scheme->name, fresh->layout.member_count);
    }
}

Test(placement, a_shared_circle_gives_the_owners_of_a_new_one)
{
    enum { NODES = 100, INITIAL_NODES = 70, CHANGES = 60 };
    static const char *const schemes[] = {
        "ring", "{total_points: 20000}", "bounded-load", "ketama", "nginx", "cassandra"};
    for (size_t i = 0; i < G_N_ELEMENTS(schemes); i++) {
        g_autoptr(Layouts) layouts = layouts_create();
        PlacementLayout layout = layouts_place(layouts, schemes[i], "100")->layout;
        Member node_list[NODES];
        bool is_member[NODES];
        for (uint32_t node = 0; node < NODES; node++) {
            node_list[node] = layout.members[node];
            node_list[node].weight = node % 7 == 0 ? 2 : 1;
            is_member[node] = node < INITIAL_NODES;
        }
        Random random = random_stream(1, schemes[i]);
        Placement *shared = NULL;
        int borrowed = 0;
        for (int change = 0; change < CHANGES; change++) {
            Member members[NODES];
            layout.members = members;
            layout.member_count = 0;
            for (uint32_t node = 0; node < NODES; node++)
                if (is_member[node])
                    members[layout.member_count++] = node_list[node];
            Placement *fresh = placement_create(&layouts->memory, &layout);
            PlacementLayout following = layout;
            following.previous = shared;
            following.node_list = node_list;
            following.node_list_count = NODES;
            Placement *before = shared;
            shared = placement_create(&layouts->memory, &following);
            placement_release(before);
            borrowed += shared->shared_from != NULL;
            expect_same_owners(shared, fresh);
            placement_release(fresh);
            is_member[random_below(&random, NODES)] ^= true;
        }
        cr_expect_gt(borrowed, CHANGES / 2, "%s", schemes[i]);
    }
}

Test(placement, allocated_points_stay_where_they_are_when_a_node_leaves)
{
    g_autoptr(Layouts) layouts = layouts_create();
    const Placement *whole = layouts_place(layouts, "{vnodes: 256, allocate_for: 3}", "40");
    const Placement *without = layouts_without(whole, 17);
    cr_expect_not_null(without->shared_from);
    const Remap remap = remap_measure(whole, without, REMAP_MAX_KEYS, NULL);
    g_autofree double *shares = placement_shares(whole, layouts->keys.key_count);
    cr_expect_float_eq(remap.fraction, shares[17], 1e-9);
    cr_expect_eq(remap.needless, 0);
    const Placement *joined = layouts_with(without, "new");
    cr_expect_eq(remap_measure(without, joined, REMAP_MAX_KEYS, NULL).needless, 0);
}
