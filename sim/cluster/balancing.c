#include "cluster/balancing.h"

#include "cluster/foresight.h"
#include "cluster/membership.h"
#include "cluster/visit.h"

static void add_load(Tier *tier, uint32_t node, int64_t change)
{
    Placement *placement = tier->placement;
    tier->balancer.loads[node] += (uint64_t)change;
    tier->balancer.total_load += (uint64_t)change;
    if (placement->scheme->follow_load)
        placement->scheme->follow_load(placement, node, &tier->balancer);
}

/* Takes one request off a node's load, when a reply that was dated ahead falls due. */
struct Relief {
    Actor actor;
    Tier *tier;
};

static void relieve(Actor *actor)
{
    const Relief *relief = (const Relief *)actor;
    add_load(relief->tier, (uint32_t)(relief - relief->tier->reliefs), -1);
}

static void answered(Frame *frame, const Reply *reply)
{
    Tier *tier = tier_of_entrance(frame->owner);
    Cluster *cluster = tier_cluster(tier);
    if (reply->at > cluster->clock.now)
        clock_schedule(&cluster->clock, tier->lane, RANK_COMPLETION, reply->at,
                       &tier->reliefs[frame->node].actor);
    else
        add_load(tier, frame->node, -1);
    frame_finish(&cluster->frames, frame, reply);
}

static uint32_t pick(Tier *tier, const Request *request)
{
    Placement *placement = tier->placement;
    uint32_t owner = 0;
    if (placement_is_by_key(placement) && foresight_owner(tier, request, &owner) &&
        placement->scheme->has_room(placement, owner, &tier->balancer))
        return owner;
    return placement->scheme->choose(placement, request->key, &tier->balancer);
}

static void enter(Layer *entrance, Frame *parent)
{
    Tier *tier = tier_of_entrance(entrance);
    membership_count(tier, parent->request.key);
    Frame *frame = frame_spawn(&entrance->cluster->frames, entrance, parent);
    frame->resume = answered;
    frame->node = pick(tier, &parent->request);
    add_load(tier, frame->node, +1);
    visit_enter_node(tier, frame, frame->node);
}

void balancing_open(Tier *tier)
{
    if (!tier->spec.placement.scheme->watches_load)
        return;
    const Cluster *cluster = tier_cluster(tier);
    tier->balancer.loads = MEMORY_NEW(cluster->memory, uint64_t, tier->spec.node_list.count);
    tier->reliefs = MEMORY_NEW(cluster->memory, Relief, tier->spec.node_list.count);
    for (uint32_t node = 0; node < tier->spec.node_list.count; node++)
        tier->reliefs[node] = (Relief){{.wake = relieve}, tier};
    tier->entrance.call = enter;
    if (tier_spec_read_time(&tier->spec) == 0)
        journal_note(
            cluster->journal,
            "%s answers in no time, so '%s' placement sees no load; give it a service_time.",
            tier->spec.name, tier->spec.placement.scheme->name);
}

void balancing_brief(Tier *tier)
{
    const Layout *layout = &tier->placement->layout;
    for (uint32_t i = 0; tier->placement->scheme->follow_load && i < layout->member_count; i++)
        add_load(tier, layout->members[i].node, 0);
}
