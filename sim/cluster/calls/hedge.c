/* A second copy of an attempt that is slow. The first success answers; a failure does only once no
 * other copy is under way. */
#include "cluster/calls/calls.h"

typedef struct Hedger {
    Layer layer;
    CallSite site;
    Lane *lane;
} Hedger;

typedef struct Race {
    Frame frame;
    unsigned running;
} Race;
FRAME_TYPE(Race);

static void on_reply(Frame *frame, const Reply *reply)
{
    if (--((Race *)frame)->running == 0 || reply->outcome == OUTCOME_OK)
        layer_relay(frame, reply);
}

static void send_copy(Actor *actor)
{
    Race *race = (Race *)actor;
    const Hedger *hedger = race->frame.owner;
    race->running++;
    race->frame.unwatched_until = WATCHED;
    calls_count_attempts(&hedger->site, &race->frame, 1);
    layer_call(hedger->layer.inner, &race->frame);
}

static void call(Layer *layer, Frame *parent)
{
    const Hedger *hedger = (Hedger *)layer;
    Cluster *cluster = layer->cluster;
    const Time due = time_add(cluster->clock.now, hedger->site.spec->hedge);
    if (due == TIME_NEVER) {
        layer_call(layer->inner, parent);
        return;
    }
    Race *race = frame_spawn(&cluster->frames, layer, parent);
    race->frame.resume = on_reply;
    race->frame.actor.wake = send_copy;
    race->running = 1;
    layer_call_until(layer, &race->frame, hedger->lane, due);
}

Layer *hedge_open(const CallSite *site, Layer *inner)
{
    if (site->spec->hedge == TIME_NEVER && !site->changes)
        return inner;
    if (site->spec->hedge >= site->spec->timeout && !site->changes)
        journal_note(inner->cluster->journal,
                     "The hedge of '%s' never fires, as its timeout ends the attempt first.",
                     site->caller->name);
    Hedger *hedger = layer_create(site, sizeof *hedger, call, inner);
    hedger->site = *site;
    inner->cluster->may_abandon = true;
    if (site->spec->hedge != TIME_NEVER)
        hedger->lane = clock_lane(&inner->cluster->clock, site->spec->hedge, RANK_TIMEOUT);
    return &hedger->layer;
}
