/* Weighted random balancing, and the power of two choices. */
#include "placement/placement.h"

/* The state is the cumulative share of the weight before each member, or NULL if the weights are
 * equal. */
static void *build(Placement *placement)
{
    const PlacementLayout *layout = &placement->layout;
    if (!layout_is_weighted(layout))
        return NULL;

    const double total = layout_total_weight(layout);
    double *shares_before = placement_alloc(placement, layout->member_count, sizeof(double));
    for (uint32_t i = 1; i < layout->member_count; i++)
        shares_before[i] = shares_before[i - 1] + layout->members[i - 1].weight / total;
    return shares_before;
}

static uint32_t member_at(const Placement *placement, double share)
{
    const double *shares_before = placement->state;
    uint32_t last = 0;
    for (uint32_t span = placement->layout.member_count; span > 1; span -= span / 2)
        last += shares_before[last + span / 2] <= share ? span / 2 : 0;
    return last;
}

static inline uint32_t draw_member(const Placement *placement, Random *random)
{
    return placement->state ? member_at(placement, random_uniform(random))
                            : (uint32_t)random_below(random, placement->layout.member_count);
}

/* Draws a member other than `first`, unless that is the only one. */
static inline uint32_t draw_other(const Placement *placement, Random *random, uint32_t first)
{
    const uint32_t count = placement->layout.member_count;
    const double *shares_before = placement->state;
    if (!shares_before) {
        const uint32_t other = first + 1 + (uint32_t)random_below(random, count - 1);
        return other - count * (other >= count);
    }
    const double own = (first + 1 < count ? shares_before[first + 1] : 1) - shares_before[first];
    const double share = random_uniform(random) * (1 - own);
    return member_at(placement, share < shares_before[first] ? share : share + own);
}

static uint32_t choose_any(Placement *placement, uint64_t key, const Balancer *balancer)
{
    (void)key;
    return placement->layout.members[draw_member(placement, balancer->random)].node;
}

__attribute__((flatten)) static uint32_t choose_of_two(Placement *placement, uint64_t key,
                                                       const Balancer *balancer)
{
    (void)key;
    /* A copy, which the compiler can keep in registers. */
    Random random = *balancer->random;
    const uint32_t first = draw_member(placement, &random);
    const Member *one = &placement->layout.members[first];
    const Member *other = &placement->layout.members[draw_other(placement, &random, first)];
    *balancer->random = random;
    const bool is_other_lighter = (double)(int64_t)balancer->loads[other->node] * one->weight <
                                  (double)(int64_t)balancer->loads[one->node] * other->weight;
    /* Either is as likely, so a branch would be mispredicted half of the time. */
    const uint32_t nodes[] = {one->node, other->node};
    return nodes[is_other_lighter];
}

const Scheme SCHEME_RANDOM = {
    .name = "random",
    .help = "Any node, by weight, whatever the key.",
    .weighted = true,
    .build = build,
    .choose = choose_any,
};

const Scheme SCHEME_TWO_CHOICES = {
    .name = "two-choices",
    .help = "Of two different nodes drawn by weight, the one with fewer unanswered requests for "
            "its weight.",
    .weighted = true,
    .watches_load = true,
    .build = build,
    .choose = choose_of_two,
};
