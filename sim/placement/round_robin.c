#include "placement/round_robin.h"

RoundRobin *round_robin_create(Placement *placement)
{
    const PlacementLayout *layout = &placement->layout;
    const uint32_t count = layout->member_count;
    RoundRobin *rotation = placement_alloc(placement, 1, sizeof *rotation);
    rotation->layout = layout;
    if (!layout_is_weighted(layout))
        return rotation;
    rotation->due = tournament_open(placement_alloc(placement, 1, tournament_bytes(count)), count);
    for (uint32_t i = 0; i < count; i++)
        tournament_set(rotation->due, i, 0.5 / layout->members[i].weight);
    return rotation;
}

uint32_t round_robin_next(RoundRobin *rotation)
{
    if (rotation->due) {
        const uint32_t first = tournament_winner(rotation->due);
        const double interval = 1 / rotation->layout->members[first].weight;
        tournament_set(rotation->due, first, tournament_best_score(rotation->due) + interval);
        return first;
    }
    const uint32_t member = rotation->next;
    rotation->next = member + 1 == rotation->layout->member_count ? 0 : member + 1;
    return member;
}

static void *build(Placement *placement)
{
    return round_robin_create(placement);
}

static uint32_t choose(Placement *placement, uint64_t key, const Balancer *balancer)
{
    (void)key, (void)balancer;
    return placement->layout.members[round_robin_next(placement->state)].node;
}

const Scheme SCHEME_ROUND_ROBIN = {
    .name = "round-robin",
    .help = "Each node in turn, as often as its weight says. All callers share one rotation.",
    .weighted = true,
    .build = build,
    .choose = choose,
};
