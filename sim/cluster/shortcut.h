/* Most reads are answered by what a tier knows as they arrive, and only measurement observes the
 * reply. Such a read needs no frames and no events. A shortcut that cannot answer has changed
 * no result, and its caller makes the ordinary call. */
#pragma once

#include "cluster/bookings.h"
#include "cluster/serving.h"

/* Lets the tier take shortcuts, if it is in a state for them. Call again after any event. */
void shortcuts_allow(Tier *tier);

/* False if finding the request's node would change something, as a random choice does. */
static inline bool shortcut_route(Tier *tier, const Request *request, uint32_t *node)
{
    *node = 0;
    if (tier->spec.node_list.count == 1 || foresight_owner(tier, request, node))
        return true;
    if (!placement_is_by_key(tier->placement))
        return false;
    *node = serving_route_unforeseen(tier, request->key);
    return true;
}

/* The part of shortcut_take that follows the choice of node and service time. */
static inline Time shortcut_serve(Tier *tier, const Request *request, Spot spot, Time service,
                                  Time patience_after, Version *version)
{
    const Time after = tier->answer(tier, request, spot, patience_after, version);
    if (after == NOT_ANSWERED)
        return NOT_ANSWERED;
    serving_count_whole(&tier->nodes[spot.node], service);
    tier->nodes[spot.node].requests++;
    server_times_skip_queue(&tier->times);
    server_times_count(&tier->times, service + after);
    return service + after;
}

/* How long the read takes, or NOT_ANSWERED if that is over `patience`, as any time is over WATCHED.
 * `version` must start at 0. */
static inline Time shortcut_take(Tier *tier, const Request *request, Time patience,
                                 Version *version)
{
    uint32_t node = 0;
    if (!tier->answer || !shortcut_route(tier, request, &node))
        return NOT_ANSWERED;
    patience = MIN(patience, tier_cluster(tier)->horizon - 1 - tier_now(tier));
    if (tier->bookings)
        return bookings_book(tier, node, patience);
    const bool is_drawn = tier->steady_time == UNSTEADY;
    const Time service = is_drawn ? serving_next_time(tier, node) : tier->steady_time;
    if (service > patience)
        return NOT_ANSWERED;
    const Spot spot = {node, foresight_guess(tier, request)};
    const Time latency = shortcut_serve(tier, request, spot, service, patience - service, version);
    if (is_drawn && latency != NOT_ANSWERED)
        serving_use_time(tier);
    return latency;
}

/* Whether a read may go straight to shortcut_serve with the tier's `steady_time`, provided that
 * its owner was foreseen and that its service ends before the horizon. */
static inline bool shortcuts_are_steady(const Tier *tier, Time patience)
{
    return tier->answer && !tier->bookings && tier->steady_time != UNSTEADY &&
           tier->steady_time <= patience;
}

/* For a kind's `answer`: the next tier's, unless the read would get there only later. */
static inline Time shortcut_behind(Tier *tier, const Request *request, Time patience,
                                   Version *version)
{
    patience = MIN(patience, tier->patience);
    return tier->steady_time == 0 ? shortcut_take(tier->behind, request, patience, version)
                                  : NOT_ANSWERED;
}
