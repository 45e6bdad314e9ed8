/* One fetch at a time for each key and node, where plain coalescing will not do: a write can break
 * the lock (a lease), waiters can poll, and expired entries can be exempt. */
#include "request/runaway.h"
#include "tiers/cache/cache.h"

static const LoopKind POLLING = {"polled for entries", "give it a longer 'poll_every'"};

typedef struct Waiter {
    Frame frame;
    Time seen;
    Time gives_up;
} Waiter;
FRAME_TYPE(Waiter);

void cache_open_locks(Cache *cache)
{
    Cluster *cluster = tier_cluster(cache->tier);
    single_flight_open(&cache->locks, cluster);
    if (cache->spec->poll_every > 0)
        cache->poll_queue =
            clock_delay_queue(&cluster->clock, cache->spec->poll_every, RANK_TIMEOUT);
}

void cache_break_lock(Cache *cache, uint64_t key, uint32_t node)
{
    Flight *lock = single_flight_find(&cache->locks, key, node);
    if (lock)
        single_flight_forget(&cache->locks, lock);
}

static void try_lock(Cache *cache, Waiter *waiter)
{
    Frame *frame = &waiter->frame;
    Clock *clock = &tier_cluster(cache->tier)->clock;
    Flight *held = single_flight_find(&cache->locks, frame->request.key, frame->node);
    if (!tier_node_is_up(cache->tier, frame->node) || (held && clock->now >= waiter->gives_up))
        layer_call(&cache->fetcher, frame);
    else if (!held)
        single_flight_start(&cache->locks, frame, frame->node, &cache->fetcher);
    else if (cache->spec->poll_every == 0)
        flight_add_waiter(held, frame);
    else
        clock_schedule(clock, cache->poll_queue, RANK_TIMEOUT,
                       MIN(time_add(clock->now, cache->spec->poll_every), waiter->gives_up),
                       &frame->actor);
}

static void poll(Actor *actor)
{
    Waiter *waiter = (Waiter *)actor;
    Frame *frame = &waiter->frame;
    Cache *cache = frame->owner;
    Cluster *cluster = tier_cluster(cache->tier);
    runaway_count_turn(&cache->tier->component, &POLLING);
    if (!frame_is_wanted(frame))
        cluster_finish(cluster, frame, OUTCOME_TIMED_OUT);
    else if (cache_look_again(cache, frame, waiter->seen))
        cache_relay(frame, &(Reply){.outcome = OUTCOME_OK,
                                    .version = frame->request.version,
                                    .at = cluster->clock.now});
    else
        try_lock(cache, waiter);
}

void cache_fetch_locked(Cache *cache, Frame *caller, Time seen)
{
    if (seen != NO_ENTRY && !cache->spec->coalesce_expired) {
        layer_call(&cache->fetcher, caller);
        return;
    }
    Waiter *waiter = frame_spawn(cache_frames(cache), cache, caller);
    waiter->frame.resume = cache_relay;
    waiter->frame.actor.wake = poll;
    waiter->seen = seen;
    waiter->gives_up = time_add(tier_now(cache->tier), cache->spec->poll_for);
    try_lock(cache, waiter);
}
