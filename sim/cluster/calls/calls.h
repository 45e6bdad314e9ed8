/* How a workload or a tier calls the tier behind it: through a chain of layers, each adding one
 * behaviour. A layer that the settings do not ask for is not in the chain. */
#pragma once

#include "cluster/cluster.h"
#include "schema/setting.h"

#include <math.h>

typedef enum Coalesce { COALESCE_NONE, COALESCE_NODE, COALESCE_SOURCE } Coalesce;

typedef enum BackoffJitter {
    JITTER_NONE,
    JITTER_FULL,
    JITTER_EQUAL,
    JITTER_DECORRELATED
} BackoffJitter;

enum { DEFAULT_CAP = -1 };

typedef struct RetrySpec {
    uint64_t attempts; /* 0 without `retry` */
    Time backoff;
    Time cap; /* or DEFAULT_CAP */
    BackoffJitter jitter;
    double budget; /* infinite without one */
} RetrySpec;

typedef struct BreakerSpec {
    double failures; /* 0 without `breaker` */
    Time over;
    Time open_for;
    uint64_t min_calls;
} BreakerSpec;

#define FANOUT_ALL UNLIMITED

typedef struct CallSpec {
    Time timeout;
    RetrySpec retry;
    Time hedge;
    BreakerSpec breaker;
    uint64_t fanout;
    Coalesce coalesce;
} CallSpec;

static inline bool calls_retry(const CallSpec *spec)
{
    return spec->retry.attempts > 1;
}

extern const Setting CALL_SETTINGS[];
extern const Setting RETRY_SETTINGS[];
extern const Setting BREAKER_SETTINGS[];
extern const SettingType TYPE_RETRY;
extern const SettingType TYPE_BREAKER;
extern const SettingType TYPE_FANOUT;

typedef struct Layer {
    /* Makes the call in `parent->request`. Exactly one reply comes to `parent->resume`, unless the
     * parent ends first. It may come before this returns, and the parent may then be gone. */
    void (*call)(struct Layer *layer, Frame *parent);
    struct Layer *inner;
    Cluster *cluster;
} Layer;

static inline void layer_call(Layer *layer, Frame *parent)
{
    layer->call(layer, parent);
}

/* Calls the layer within, and wakes `frame` at `deadline` unless it has ended by then. */
static inline void layer_call_until(const Layer *layer, Frame *frame, Lane *lane, Time deadline)
{
    frame->unwatched_until = MIN(frame->unwatched_until, deadline);
    const Handle handle = frame_handle(frame);
    layer_call(layer->inner, frame);
    /* Most calls have been answered by now, and never need the timer. */
    if (handle_frame(handle))
        clock_schedule(&layer->cluster->clock, lane, RANK_TIMEOUT, deadline, &frame->actor);
}

typedef struct CallSite {
    Component *caller;
    const CallSpec *spec; /* the live copy */
    bool changes;         /* a `set` event may switch a layer on later */
    struct Dataset *dataset;
    int64_t *extra_reads; /* where a tier counts the reads that it sends beyond one a call */
} CallSite;

/* The layers between coalescing and `target`: fan-out, retry, breaker, hedge and timeout, from the
 * outside in. */
Layer *calls_open(const CallSite *site, Layer *target);

/* The longest that a read may take to succeed without any of these layers, coalescing included,
 * acting or keeping count; WATCHED if one always does. */
static inline Time calls_patience(const CallSpec *spec)
{
    const bool has_budget = spec->retry.attempts > 1 && spec->retry.budget < (double)INFINITY;
    if (spec->coalesce != COALESCE_NONE || spec->fanout != 1 || spec->breaker.failures > 0 ||
        has_budget)
        return WATCHED;
    return MIN(spec->timeout, spec->hedge);
}

/* The longest pause before a retry. */
Time retry_cap(const RetrySpec *spec);

/* Refuses settings that contradict each other. `map` is the caller's. */
void calls_check(Reader *reader, const Value *map, const CallSpec *spec);

/* Each returns `inner` itself if it has nothing to add. */
Layer *coalesce_open(const CallSite *site, Layer *inner);
Layer *retry_open(const CallSite *site, Layer *inner);
Layer *breaker_open(const CallSite *site, Layer *inner);
Layer *hedge_open(const CallSite *site, Layer *inner);
Layer *timeout_open(const CallSite *site, Layer *inner);

/* For a layer's own struct, which begins with a Layer. */
void *layer_create(const CallSite *site, size_t size, void (*call)(Layer *, Frame *), Layer *inner);

/* A `resume` for a frame whose owner is a layer, and which only hands the reply up. */
void layer_relay(Frame *frame, const Reply *reply);

/* A call counts as one attempt, unless a layer corrects that here. `frame` is any of the call's
 * own. */
void calls_count_attempts(const CallSite *site, Frame *frame, int64_t more);

/* The root frame of the request that `frame` works for; NULL if that has ended, or never was. */
Frame *calls_find_client(const Cluster *cluster, Frame *frame);

/* Reads a group of settings, or `none`, which leaves the field zeroed. */
bool calls_read_optional_group(Reader *reader, const Setting *setting, const Value *value,
                               void *field);
