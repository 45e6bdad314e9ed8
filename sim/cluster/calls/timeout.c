#include "cluster/calls/calls.h"
#include "cluster/pauses.h"

typedef struct Timeout {
    Layer layer;
    const CallSpec *spec;
    Lane *lane;
} Timeout;

static const Actor *actor_in(const Lane *lane, size_t ahead)
{
    return lane && ring_buffer_length(&lane->events) > ahead ? lane_event(lane, ahead)->actor
                                                             : NULL;
}

/* In a storm the next timeouts will fire too, and their frames have long gone cold. */
static void expire(Actor *actor)
{
    enum { AHEAD = 8 };
    Frame *frame = (Frame *)actor;
    const Timeout *timeout = frame->owner;
    const Actor *soon = actor_in(timeout->lane, AHEAD);
    if (soon && soon->wake == expire)
        frame_prefetch(((const Frame *)soon)->parent.frame);
    frame_prefetch((const Frame *)actor_in(timeout->lane, 2 * (size_t)AHEAD));
    cluster_finish(timeout->layer.cluster, frame, OUTCOME_TIMED_OUT);
}

static void call(Layer *layer, Frame *parent)
{
    const Timeout *timeout = (Timeout *)layer;
    Cluster *cluster = layer->cluster;
    const Time deadline = time_add(cluster->clock.now, timeout->spec->timeout);
    if (deadline == TIME_NEVER) {
        layer_call(layer->inner, parent);
        return;
    }
    Frame *frame = frame_spawn(&cluster->frames, layer, parent);
    frame->resume = layer_relay;
    frame->actor.wake = expire;
    layer_call_until(layer, frame, timeout->lane, deadline);
}

Layer *timeout_open(const CallSite *site, Layer *inner)
{
    if (site->spec->timeout == TIME_NEVER && !site->changes)
        return inner;
    Timeout *timeout = layer_create(site, sizeof *timeout, call, inner);
    timeout->spec = site->spec;
    inner->cluster->may_abandon = true;
    if (site->spec->timeout != TIME_NEVER)
        timeout->lane = clock_lane(&inner->cluster->clock, site->spec->timeout, RANK_TIMEOUT);
    return &timeout->layer;
}
