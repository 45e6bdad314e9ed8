/* A call passes through a chain of layers, each of which adds one behaviour: those of the caller's
 * edge (call/edge.h), and then those of the tier that it calls, ending with its router. */
#pragma once

#include "request/cluster.h"

typedef struct Layer Layer;

/* What a layer does under the present settings. */
typedef enum LayerRole {
    LAYER_ACTS,  /* on any call; the default, so that forgetting costs speed and not correctness */
    LAYER_WAITS, /* it does nothing for a read that succeeds within `acts_after` */
    LAYER_IS_OFF /* it is left out of the chain */
} LayerRole;

struct Layer {
    /* Makes the call in `caller->request`. Exactly one reply comes through frame_reply, unless the
     * caller ends first. It may come before this returns, and the caller may then be gone. */
    void (*call)(Layer *layer, Frame *caller);
    Layer *inner; /* NULL for the last */
    Cluster *cluster;
    LayerRole role;
    Time acts_after;
    /* Brings `role` and `acts_after` up to date with the settings. Optional. */
    void (*reconfigure)(Layer *layer);
};

static inline void layer_call(Layer *layer, Frame *caller)
{
    layer->call(layer, caller);
}

/* For a layer's own struct, which begins with a Layer. The rest is zeroed. */
static inline void *layer_create(Cluster *cluster, size_t size, void (*call)(Layer *, Frame *))
{
    assert(size >= sizeof(Layer));
    Layer *layer = memory_alloc(cluster->memory, 1, size);
    *layer = (Layer){.call = call, .cluster = cluster};
    return layer;
}

/* A `resume` for a frame whose owner is a layer, and which only hands the reply up. */
static inline void layer_relay(Frame *frame, const Reply *reply)
{
    const Layer *layer = frame->owner;
    frame_finish(&layer->cluster->frames, frame, reply);
}

/* Answers a call now, without passing it on. */
static inline void layer_refuse(const Layer *layer, Frame *caller, Outcome outcome)
{
    Cluster *cluster = layer->cluster;
    frame_reply(&cluster->frames, caller, &(Reply){.outcome = outcome, .at = cluster->clock.now});
}
