/* Where a request is served and for how long, which ordinary calls and shortcuts share. */
#pragma once

#include "cluster/foresight.h"

void serving_open(Tier *tier);

/* Follows any change to the tier's settings or nodes. */
void serving_review(Tier *tier);

uint32_t serving_route_unforeseen(Tier *tier, uint64_t key);

/* The node that the placement gives a request. */
static inline uint32_t serving_route(Tier *tier, const Request *request)
{
    uint32_t node = 0;
    return foresight_owner(tier, request, &node) ? node
                                                 : serving_route_unforeseen(tier, request->key);
}

/* A service time, as the node's state makes it. */
static inline Time serving_stretch(const Tier *tier, uint32_t index, Time usual)
{
    if (__builtin_expect(!tier->is_slowed, 1))
        return usual;
    const Node *node = &tier->nodes[index];
    return time_round((double)usual * node->slowdown *
                      (1 + tier->spec.contention.per_request * (double)node->busy));
}

/* How long the tier's next read will take, if it is at this node. serving_use_time moves on to the
 * one after. */
static inline Time serving_next_time(const Tier *tier, uint32_t node)
{
    return serving_stretch(tier, node, delay_buffer_peek(&tier->service_times));
}

static inline void serving_use_time(Tier *tier)
{
    delay_buffer_advance(&tier->service_times);
}

Time serving_draw_write_time(Tier *tier, uint32_t node);

static inline Time serving_take_time(Tier *tier, uint32_t node, Operation operation)
{
    if (tier->steady_time != UNSTEADY)
        return tier->steady_time;
    if (operation != OPERATION_READ && tier->spec.write_time.kind != DELAY_UNSET)
        return serving_draw_write_time(tier, node);
    const Time service = serving_next_time(tier, node);
    serving_use_time(tier);
    return service;
}

/* Counts a service whose end needs no event, and that lies within the present cut. */
static inline void serving_count_whole(Node *node, Time service)
{
    node->busy_ns += (uint64_t)service;
    node->served_ns += (uint64_t)service;
}
