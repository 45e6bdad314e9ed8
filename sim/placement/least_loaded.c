/* Least-outstanding-requests balancing, with the nodes' loads in a tournament tree. */
#include "placement/placement.h"
#include "placement/tournament.h"

static void *build(Placement *placement)
{
    const uint32_t count = placement->layout.member_count;
    return tournament_open(placement_alloc(placement, 1, tournament_bytes(count)), count);
}

static void follow_load(Placement *placement, uint32_t node, const Balancer *balancer)
{
    const int64_t member = layout_find(&placement->layout, node);
    if (member >= 0)
        tournament_set(placement->state, (uint32_t)member,
                       (double)balancer->loads[node] / placement->layout.members[member].weight);
}

static uint32_t choose(Placement *placement, uint64_t key, const Balancer *balancer)
{
    (void)key, (void)balancer;
    return placement->layout.members[tournament_winner(placement->state)].node;
}

const Scheme SCHEME_LEAST_LOADED = {
    .name = "least-loaded",
    .help = "The node with the fewest unanswered requests for its weight; of several, the one that "
            "has stood there longest.",
    .weighted = true,
    .watches_load = true,
    .build = build,
    .choose = choose,
    .follow_load = follow_load,
};
