#include "call/edge.h"

Edge *edge_open(Component *caller, const CallSpec *spec, bool may_change, Router *target,
                Dataset *dataset)
{
    Edge *edge = MEMORY_NEW(caller->cluster->memory, Edge, 1);
    *edge = (Edge){.target = target,
                   .dataset = dataset,
                   .caller = caller,
                   .seed = caller->seed,
                   .spec = spec,
                   .may_change = may_change};
    edge->layers[SLOT_CHOOSE_NODE] = fanout_open_node_choice(edge);
    edge->layers[SLOT_TIMEOUT] = timeout_open(edge);
    edge->layers[SLOT_HEDGE] = hedge_open(edge);
    edge->layers[SLOT_BREAKER] = breaker_open(edge);
    edge->layers[SLOT_RETRY] = retry_open(edge);
    edge->layers[SLOT_FANOUT] = fanout_open(edge);
    edge->layers[SLOT_COALESCE] = coalesce_open(edge);
    edge_reconfigure(edge);
    return edge;
}

void edge_add_layer(Edge *edge, EdgeSlot slot, Layer *layer)
{
    assert(!edge->layers[slot]);
    edge->layers[slot] = layer;
    edge_reconfigure(edge);
}

/* A layer that is off still gets its `inner`, as it may have calls under way. */
void edge_reconfigure(Edge *edge)
{
    edge->first = edge->target->entrance;
    for (size_t slot = SLOT_COUNT; slot-- > 0;) {
        Layer *layer = edge->layers[slot];
        if (!layer)
            continue;
        if (layer->reconfigure)
            layer->reconfigure(layer);
        layer->inner = edge->first;
        if (layer->role != LAYER_IS_OFF)
            edge->first = layer;
    }
    edge->max_inline_latency = TIME_NEVER;
    for (const Layer *layer = edge->first; layer; layer = layer->inner) {
        const Time acts_after = layer->role == LAYER_WAITS ? layer->acts_after : NO_EARLY_REPLY;
        edge->max_inline_latency = MIN(edge->max_inline_latency, acts_after);
    }
}

void edge_count_attempts(Edge *edge, Frame *frame, int64_t more)
{
    const Cluster *cluster = edge->caller->cluster;
    const Origin *origin = cluster_origin(cluster, &frame->request);
    Frame *client = origin->workload == edge->caller ? cluster_find_client(cluster, frame) : NULL;
    if (client)
        origin->count_attempts(client, more);
}

void edge_count_extra_attempts(Edge *edge, Frame *frame, int64_t more)
{
    if (frame->request.operation == OPERATION_READ)
        edge->extra_reads += more;
    edge_count_attempts(edge, frame, more);
}
