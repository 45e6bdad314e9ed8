/* A hierarchical timing wheel (Varghese and Lauck, 1987), for clock_schedule_pause.
 *
 * Each level is one digit of a time, in base 64. An event waits in the slot of the highest digit in
 * which its time differs from the present. When that digit comes, the slot's events move down a
 * level, or go to the clock's other queues if they are few. They keep the places that they
 * reserved, so the wheel changes nothing about the order of events. Unlike a heap or a calendar, it
 * only ever reads and writes memory in sequence, and so stays quick with millions of events. */
#include "engine/clock.h"

enum { DIGIT_BITS = 6, DIGITS = 1 << DIGIT_BITS, LEVELS = 11, SLOTS = LEVELS * DIGITS };
enum { CHUNK_ENTRIES = 42, CHUNKS_AT_ONCE = 64 };

/* With fewer pending events than this, the clock's other queues fit in the processor's cache. */
enum { MIN_EVENTS_FOR_WHEEL = 8192 };

/* A slot with no more events than this gives them to the clock, without moving them down. */
enum { MAX_HANDED_OVER = 32 };

/* Actors are prefetched once on the way down, while they are many enough for their cache misses to
 * overlap, and few enough to stay in the cache. */
enum { MIN_PREFETCHED = 16, MAX_PREFETCHED = MIN_PREFETCHED * DIGITS };

typedef struct WheelEntry {
    EventKey key;
    Actor *actor;
} WheelEntry;

typedef struct WheelChunk {
    struct WheelChunk *next;
    size_t count;
    WheelEntry entries[CHUNK_ENTRIES];
} WheelChunk;

typedef struct WheelSlot {
    Actor actor; /* is woken when its digit comes */
    TimerWheel *wheel;
    WheelChunk *first;
    WheelChunk *last;
    size_t count;
} WheelSlot;

struct TimerWheel {
    Clock *clock;
    size_t count;
    WheelChunk *spare;
    WheelSlot slots[SLOTS];
};

static WheelChunk *take_chunk(TimerWheel *wheel)
{
    if (!wheel->spare) {
        wheel->spare = MEMORY_NEW(wheel->clock->memory, WheelChunk, CHUNKS_AT_ONCE);
        for (size_t i = 1; i < CHUNKS_AT_ONCE; i++)
            wheel->spare[i - 1].next = &wheel->spare[i];
    }
    WheelChunk *chunk = wheel->spare;
    wheel->spare = chunk->next;
    chunk->next = NULL;
    chunk->count = 0;
    return chunk;
}

static inline void insert(TimerWheel *wheel, WheelEntry entry)
{
    Clock *clock = wheel->clock;
    const Time at = entry.key.at;
    if (at == clock->now) {
        clock_schedule_reserved_now(clock, entry.key, entry.actor);
        return;
    }
    const int level = (63 - __builtin_clzll((uint64_t)(at ^ clock->now))) / DIGIT_BITS;
    const Time upper_digits = at >> level * DIGIT_BITS;
    WheelSlot *slot = &wheel->slots[(Time)level * DIGITS + upper_digits % DIGITS];
    if (!slot->first) {
        slot->first = slot->last = take_chunk(wheel);
        clock_schedule(clock, NULL, RANK_COMPLETION, upper_digits << level * DIGIT_BITS,
                       &slot->actor);
    } else if (slot->last->count == CHUNK_ENTRIES) {
        slot->last = slot->last->next = take_chunk(wheel);
    }
    wheel->count++;
    slot->count++;
    slot->last->entries[slot->last->count++] = entry;
}

static void prefetch_actors(const WheelChunk *first)
{
    for (const WheelChunk *chunk = first; chunk; chunk = chunk->next)
        for (size_t i = 0; i < chunk->count; i++)
            actor_prefetch(chunk->entries[i].actor);
}

static void empty_slot(Actor *actor)
{
    WheelSlot *slot = (WheelSlot *)actor;
    TimerWheel *wheel = slot->wheel;
    WheelChunk *chunk = slot->first;
    const size_t count = slot->count;
    assert(count > 0 && count <= wheel->count);
    slot->first = NULL;
    slot->count = 0;
    wheel->count -= count;
    if (count >= MIN_PREFETCHED && count < MAX_PREFETCHED)
        prefetch_actors(chunk);
    for (WheelChunk *next = NULL; chunk; chunk = next) {
        next = chunk->next;
        for (const WheelEntry *entry = chunk->entries; entry < chunk->entries + chunk->count;
             entry++)
            if (count <= MAX_HANDED_OVER)
                clock_schedule_reserved(wheel->clock, entry->key, entry->actor);
            else
                insert(wheel, *entry);
        chunk->next = wheel->spare;
        wheel->spare = chunk;
    }
}

static TimerWheel *wheel_create(Clock *clock)
{
    TimerWheel *wheel = MEMORY_NEW(clock->memory, TimerWheel, 1);
    wheel->clock = clock;
    for (size_t i = 0; i < SLOTS; i++)
        wheel->slots[i] = (WheelSlot){.actor.wake = empty_slot, .wheel = wheel};
    return wheel;
}

void clock_schedule_pause(Clock *clock, Time at, Actor *actor)
{
    assert(at >= clock->now);
    const EventKey key = clock_reserve(clock, RANK_ARRIVAL, at);
    const size_t pending =
        clock->calendar.count + clock->heap.count + (clock->wheel ? clock->wheel->count : 0);
    if (pending < MIN_EVENTS_FOR_WHEEL) {
        clock_schedule_reserved(clock, key, actor);
        return;
    }
    if (!clock->wheel)
        clock->wheel = wheel_create(clock);
    insert(clock->wheel, (WheelEntry){key, actor});
}
