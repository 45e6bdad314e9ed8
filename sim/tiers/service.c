/* Stateless workers that stay occupied while they wait for the next tier. */
#include "tiers/tier.h"

typedef struct CallAsNode {
    Layer layer;
    uint32_t first_process;
} CallAsNode;

/* Names the node as the calling process, once coalescing has seen who asked the node. */
static void call_as_node(Layer *layer, Frame *caller)
{
    const CallAsNode *calls = (const CallAsNode *)layer;
    caller->request.process = calls->first_process + caller->node;
    layer_call(layer->inner, caller);
}

static void open_service(Tier *tier)
{
    if (!tier->next)
        return;
    CallAsNode *calls = layer_create(tier_cluster(tier), sizeof *calls, call_as_node);
    calls->first_process = cluster_new_processes(tier_cluster(tier), tier->spec.node_list.count);
    edge_add_layer(tier->next, SLOT_CALLER, &calls->layer);
}

/* Without `next` it may be the origin of a cache, and then holds data as a store does. */
static void served(Tier *tier, Visit *visit)
{
    if (!tier->next) {
        tier_finish_with_data(tier, visit);
        return;
    }
    visit_await_last_reply(visit);
    edge_call(tier->next, &visit->frame);
}

const TierKind KIND_SERVICE = {
    .name = "service",
    .help = "Stateless workers that stay occupied while they wait for `next`, if there is one. "
            "Without it, and behind a cache, it holds that cache's data.",
    .placement = "random",
    .next = NEED_OPTIONAL,
    .only_serves = true,
    .holds_worker = true,
    .rules = {.served = served},
    .open = open_service,
};
