/* Something to be woken at a time, and its place among all such events. */
#pragma once

#include "engine/memory.h"
#include "engine/random.h"
#include "engine/time.h"

/* Anything that can be woken. Changing `serial` cancels all that is scheduled for it. */
typedef struct Actor {
    void (*wake)(struct Actor *actor);
    uint64_t serial;
} Actor;

/* Most actors begin a larger struct, of which this fetches the first three cache lines. */
static inline void actor_prefetch(const Actor *actor)
{
    memory_prefetch(actor);
    memory_prefetch((const char *)actor + CACHE_LINE);
    memory_prefetch((const char *)actor + (size_t)2 * CACHE_LINE);
}

/* Events at one instant run in this order. */
typedef enum Rank { RANK_COMPLETION, RANK_TIMEOUT, RANK_ARRIVAL } Rank;

/* An event's place in the order in which all events run. No two have the same. */
typedef struct EventKey {
    Time at;
    uint64_t order; /* the rank in the top bits, and a sequence number below */
} EventKey;

/* It comes after the key of every real event. */
#define EVENT_KEY_NEVER ((EventKey){.at = TIME_NEVER, .order = UINT64_MAX})

/* Each key is compared as one 128-bit number, which takes no branch. */
static inline bool event_key_precedes(EventKey a, EventKey b)
{
    return ((Wide)(uint64_t)a.at << 64 | a.order) < ((Wide)(uint64_t)b.at << 64 | b.order);
}

typedef struct Event {
    EventKey key;
    Actor *actor;
    uint64_t serial; /* the actor's, when the event was scheduled */
} Event;

static inline bool event_precedes(const Event *a, const Event *b)
{
    return event_key_precedes(a->key, b->key);
}

static inline bool event_is_cancelled(const Event *event)
{
    return event->actor->serial != event->serial;
}
