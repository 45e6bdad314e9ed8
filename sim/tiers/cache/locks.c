/* One fetch at a time for each key and node, where plain coalescing will not do: a write can break
 * the lock (a lease), waiters can poll, and expired entries can be exempt. */
#include "cluster/runaway.h"
#include "tiers/cache/cache.h"

static const LoopKind POLLING = {"polled for entries", "give it a longer 'poll_every'"};

/* Its `link` lists the waiters that its reply goes to, oldest first. */
typedef struct Lock {
    Frame frame;
    Frame *last_waiter;
    RecordId record; /* NO_RECORD once it has been broken */
} Lock;
FRAME_TYPE(Lock);

typedef struct LockRecord {
    Record record;
    Lock *lock;
} LockRecord;

typedef struct Waiter {
    Frame frame;
    Time seen;
    Time gives_up;
} Waiter;
FRAME_TYPE(Waiter);

void cache_open_locks(Cache *cache)
{
    Cluster *cluster = tier_cluster(cache->tier);
    key_table_open(&cache->locks, cluster->memory, sizeof(LockRecord));
    if (cache->spec->poll_every > 0)
        cache->poll_lane = clock_lane(&cluster->clock, cache->spec->poll_every, RANK_TIMEOUT);
}

static void unlock(Cache *cache, Lock *lock)
{
    if (lock->record != NO_RECORD)
        key_table_remove(&cache->locks, lock->record);
    lock->record = NO_RECORD;
}

void cache_break_lock(Cache *cache, uint64_t key, uint32_t node)
{
    const LockRecord *record = key_table_get(&cache->locks, key, node);
    if (record)
        unlock(cache, record->lock);
}

static void answer_waiters(Frame *frame, const Reply *reply)
{
    Cache *cache = frame->owner;
    Frame *waiter = frame->link;
    unlock(cache, (Lock *)frame);
    frame_end(cache_frames(cache), frame);
    for (Frame *next = NULL; waiter; waiter = next) {
        next = waiter->link;
        frame_finish(cache_frames(cache), waiter, reply);
    }
}

static void wait_for(Lock *lock, Frame *waiter)
{
    waiter->link = NULL;
    lock->last_waiter->link = waiter;
    lock->last_waiter = waiter;
}

static void lock_and_fetch(Cache *cache, Frame *waiter)
{
    Lock *lock = frame_spawn(cache_frames(cache), cache, waiter);
    lock->frame.resume = answer_waiters;
    lock->frame.is_shared = true;
    lock->last_waiter = &lock->frame;
    lock->record = key_table_add(&cache->locks, waiter->request.key, waiter->node);
    ((LockRecord *)key_table_at(&cache->locks, lock->record))->lock = lock;
    wait_for(lock, waiter);
    layer_call(&cache->fetcher, &lock->frame);
}

static void try_lock(Cache *cache, Waiter *waiter)
{
    Frame *frame = &waiter->frame;
    Clock *clock = &tier_cluster(cache->tier)->clock;
    const LockRecord *held = key_table_get(&cache->locks, frame->request.key, frame->node);
    if (!tier_node_is_up(cache->tier, frame->node) || (held && clock->now >= waiter->gives_up))
        layer_call(&cache->fetcher, frame);
    else if (!held)
        lock_and_fetch(cache, frame);
    else if (cache->spec->poll_every == 0)
        wait_for(held->lock, frame);
    else
        clock_schedule(clock, cache->poll_lane, RANK_TIMEOUT,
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
        layer_relay(frame, &(Reply){.outcome = OUTCOME_OK,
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
    waiter->frame.resume = layer_relay;
    waiter->frame.actor.wake = poll;
    waiter->seen = seen;
    waiter->gives_up = time_add(tier_now(cache->tier), cache->spec->poll_for);
    try_lock(cache, waiter);
}
