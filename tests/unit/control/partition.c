#include "support/trial.h"

/* Each workload writes to all three nodes, and so needs its links to both others. */
static const char THREE[] =
    "duration: 3s\nreplications: 2\nphases: {during: [1s, 1900ms], after: [2s, 3s]}\n"
    "workloads:\n"
    "  a: {to: db, via: [a], rate: 200/s, write_share: 100%, timeout: 50ms}\n"
    "  b: {to: db, via: [b], rate: 200/s, write_share: 100%, timeout: 50ms}\n"
    "  c: {to: db, via: [c], rate: 200/s, write_share: 100%, timeout: 50ms}\n"
    "tiers: {db: {kind: quorum, nodes: [a, b, c], w: all, network: 1ms}}\n"
    "events: {cut: {at: 1s, partition: db, groups: [[a], [b]], for: 1s}}";

Test(partition, groups_cut_only_the_links_between_them)
{
    g_autoptr(Trial) trial = TRIAL(THREE);
    expect_exactly(trial, NULL, "a.success@during", 0);
    expect_exactly(trial, NULL, "b.success@during", 0);
    expect_exactly(trial, NULL, "c.success@during", 1);
    expect_exactly(trial, NULL, "a.success@after", 1);
}

Test(partition, one_way_still_delivers_the_other_way)
{
    /* Only one side writes, and the other reads one replica: whichever answers, it is its own. */
    g_autoptr(Trial) trial =
        TRIAL(THREE, "db={kind: quorum, nodes: [a, b], r: 1, w: 1, network: 1ms}", "c=null",
              "cut.one_way=true", "a.keys.count=1", "b.keys.count=1",
              "variants={with: {a.write_share: 0}, against: {b.write_share: 0}}");
    expect_exactly(trial, "with", "a.stale_reads@during", 0);
    cr_expect_gt(trial_mean(trial, "against", "b.stale_reads@during"), 0.95);
}

Test(partition, overlapping_ones_heal_apart)
{
    g_autoptr(Trial) trial =
        TRIAL(THREE, "events.other={at: 500ms, partition: db, sides: [1, 2], for: 700ms}",
              "phases.during=[1200ms, 1900ms]");
    expect_exactly(trial, NULL, "c.success@during", 1);
    expect_exactly(trial, NULL, "a.success@during", 0);
    expect_exactly(trial, NULL, "a.success@after", 1);
}

Test(partition, bad_cuts_are_refused)
{
    EXPECT_REFUSED("add up to 5 nodes, and 'db' has 3", THREE, "cut.groups=null", "cut.sides=3|2");
    EXPECT_REFUSED("two or more sizes", THREE, "cut.groups=null", "cut.sides=3");
    EXPECT_REFUSED("sides", THREE, "cut.groups=null", "cut.sides=3|0");
    EXPECT_REFUSED("where the cut is", THREE, "cut.groups=null");
    EXPECT_REFUSED("beside 'sides'", THREE, "cut.sides=2|1");
    EXPECT_REFUSED("listed twice", THREE, "cut.groups=[[a, b], [b]]");
    EXPECT_REFUSED("no node 'z'", THREE, "cut.groups=[[a], [z]]");
    EXPECT_REFUSED("group is empty", THREE, "cut.groups=[[a], []]");
    EXPECT_REFUSED("whole tier", THREE, "cut.partition=db/a");
    EXPECT_REFUSED("send each other no messages", THREE, "tiers.plain={kind: store}",
                   "cut.partition=plain");
}
