/* Stateless workers that stay occupied while they wait for the next tier. */
#include "cluster/visit.h"

typedef struct Service {
    Layer layer;
    uint32_t first_process;
} Service;

/* Names the node as the calling process, once coalescing has seen who asked the node. */
static void call_as_node(Layer *layer, Frame *parent)
{
    const Service *service = (const Service *)layer;
    parent->request.process = service->first_process + parent->node;
    layer_call(layer->inner, parent);
}

static void open_service(Tier *tier)
{
    if (!tier->next)
        return;
    const CallSite site = {.caller = &tier->component};
    Service *service = layer_create(&site, sizeof *service, call_as_node, tier->next);
    tier->next = &service->layer;
    service->first_process = cluster_new_processes(tier_cluster(tier), tier->spec.node_list.count);
}

/* Without `next` it may be the origin of a cache, and then holds data as a store does. */
static bool start(Tier *tier, Visit *visit)
{
    Request *request = &visit->frame.request;
    if (tier->next || request->operation != OPERATION_READ)
        return false;
    request->version = dataset_read(tier->dataset, request->key);
    return true;
}

static void served(Tier *tier, Visit *visit)
{
    if (tier->next)
        visit_forward(tier, visit, visit_relay);
    else
        visit_finish_with_data(tier, visit);
}

static Time answer(Tier *tier, const Request *request, Spot spot, Time patience, Version *version)
{
    (void)spot, (void)patience;
    if (tier->next)
        return NOT_ANSWERED;
    *version = dataset_read(tier->dataset, request->key);
    return 0;
}

const TierKind KIND_SERVICE = {
    .name = "service",
    .help = "Stateless workers that stay occupied while they wait for `next`, if there is one. "
            "Without it, and behind a cache, it holds that cache's data.",
    .placement = "random",
    .next = NEED_OPTIONAL,
    .only_serves = true,
    .holds_worker = true,
    .open = open_service,
    .start = start,
    .served = served,
    .answer = answer,
};
