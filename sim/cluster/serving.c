#include "cluster/serving.h"

void serving_open(Tier *tier)
{
    const uint64_t seed = tier->component.seed;
    tier->supplied_time = tier->spec.service_time;
    delay_buffer_open(&tier->service_times, &tier->spec.service_time,
                      random_stream(seed, "service"));
    tier->write_random = random_stream(seed, "write service");
    serving_review(tier);
}

Time serving_draw_write_time(Tier *tier, uint32_t node)
{
    return serving_stretch(tier, node, delay_draw(&tier->spec.write_time, &tier->write_random));
}

static void follow_service_time(Tier *tier)
{
    if (delay_is_same(&tier->supplied_time, &tier->spec.service_time))
        return;
    tier->supplied_time = tier->spec.service_time;
    delay_buffer_refill(&tier->service_times);
}

void serving_review(Tier *tier)
{
    const TierSpec *spec = &tier->spec;
    const bool is_constant = spec->service_time.kind <= DELAY_CONSTANT;
    tier->revision++;
    follow_service_time(tier);
    tier->is_unobserved = spec->workers == UNLIMITED && spec->contention.per_request == 0;
    tier->is_slowed = spec->contention.per_request > 0;
    for (uint32_t node = 0; node < spec->node_list.count; node++)
        tier->is_slowed |= tier->nodes[node].slowings > 0;
    const bool is_steady = is_constant && !tier->is_slowed && spec->write_time.kind == DELAY_UNSET;
    tier->steady_time = is_steady ? spec->service_time.base : UNSTEADY;
    if (is_constant && spec->service_time.base > 0 && !tier->lane)
        tier->lane =
            clock_lane(&tier_cluster(tier)->clock, spec->service_time.base, RANK_COMPLETION);
}

uint32_t serving_route_unforeseen(Tier *tier, uint64_t key)
{
    Placement *placement = tier->placement;
    if (placement->layout.member_count == 1)
        return placement->layout.members[0].node;

    return placement_is_by_key(placement)
               ? placement_owner(placement, key)
               : placement->scheme->choose(placement, key, &tier->balancer);
}
