#include "request/pauses.h"

/* Each level of the wheel is one digit of a time, in base 64. */
enum { DIGIT_BITS = 6, DIGITS = 1 << DIGIT_BITS, LEVELS = 11 };
enum { CHUNK_SLEEPERS = 63, CHUNKS_AT_ONCE = 64 };
enum { MAX_FOR_THE_CLOCK = 32 };
/* Frames are fetched once on the way down, while they are many enough for their misses to overlap
 * and few enough to stay in the cache. */
enum { MIN_PREFETCHED = 16 };

typedef struct Sleeper {
    Time until;
    Frame *frame;
} Sleeper;

typedef struct Chunk {
    struct Chunk *next;
    size_t count;
    Sleeper sleepers[CHUNK_SLEEPERS];
} Chunk;

/* Those whose times agree with the present above one digit, and with each other in it. The clock
 * wakes it when that digit comes. */
typedef struct Slot {
    Actor actor;
    Pauses *pauses;
    Chunk *first;
    Chunk *last;
    size_t count;
} Slot;

struct Pauses {
    Cluster *cluster;
    Chunk *spare;
    Slot *slots; /* from the first pause on */
    FixedDelayQueue *instant;
};

static Chunk *take_chunk(Pauses *pauses)
{
    if (!pauses->spare) {
        pauses->spare = MEMORY_NEW(pauses->cluster->memory, Chunk, CHUNKS_AT_ONCE);
        for (size_t i = 1; i < CHUNKS_AT_ONCE; i++)
            pauses->spare[i - 1].next = &pauses->spare[i];
    }
    Chunk *chunk = pauses->spare;
    pauses->spare = chunk->next;
    chunk->next = NULL;
    chunk->count = 0;
    return chunk;
}

static void hand_to_clock(Pauses *pauses, Sleeper sleeper)
{
    clock_schedule(&pauses->cluster->clock, pauses->instant, RANK_ARRIVAL, sleeper.until,
                   &sleeper.frame->actor);
}

static inline void file(Pauses *pauses, Sleeper sleeper)
{
    Clock *clock = &pauses->cluster->clock;
    if (sleeper.until == clock->now) {
        /* Without jitter, a whole crowd can be due at once. */
        if (!pauses->instant)
            pauses->instant = clock_delay_queue(clock, 0, RANK_ARRIVAL);
        hand_to_clock(pauses, sleeper);
        return;
    }
    const int level = (63 - __builtin_clzll((uint64_t)(sleeper.until ^ clock->now))) / DIGIT_BITS;
    const Time upper = sleeper.until >> level * DIGIT_BITS;
    Slot *slot = &pauses->slots[(Time)level * DIGITS + upper % DIGITS];
    if (!slot->first) {
        slot->first = slot->last = take_chunk(pauses);
        clock_schedule(clock, NULL, RANK_COMPLETION, upper << level * DIGIT_BITS, &slot->actor);
    } else if (slot->last->count == CHUNK_SLEEPERS) {
        slot->last = slot->last->next = take_chunk(pauses);
    }
    slot->count++;
    slot->last->sleepers[slot->last->count++] = sleeper;
}

static void prefetch_sleepers(const Chunk *first)
{
    for (const Chunk *chunk = first; chunk; chunk = chunk->next)
        for (size_t i = 0; i < chunk->count; i++)
            frame_prefetch(chunk->sleepers[i].frame);
    for (const Chunk *chunk = first; chunk; chunk = chunk->next)
        for (size_t i = 0; i < chunk->count; i++)
            frame_prefetch(chunk->sleepers[i].frame->parent.frame);
}

static void open_slot(Actor *actor)
{
    Slot *slot = (Slot *)actor;
    Pauses *pauses = slot->pauses;
    Chunk *chunk = slot->first;
    const size_t count = slot->count;
    slot->first = NULL;
    slot->count = 0;
    if (count >= MIN_PREFETCHED && count < (size_t)MIN_PREFETCHED * DIGITS)
        prefetch_sleepers(chunk);
    for (Chunk *next = NULL; chunk; chunk = next) {
        next = chunk->next;
        for (size_t i = 0; i < chunk->count; i++)
            if (count <= MAX_FOR_THE_CLOCK)
                hand_to_clock(pauses, chunk->sleepers[i]);
            else
                file(pauses, chunk->sleepers[i]);
        chunk->next = pauses->spare;
        pauses->spare = chunk;
    }
}

Pauses *pauses_create(Cluster *cluster)
{
    Pauses *pauses = MEMORY_NEW(cluster->memory, Pauses, 1);
    pauses->cluster = cluster;
    return pauses;
}

void pauses_add(Pauses *pauses, Frame *frame, Time until)
{
    enum { SLOTS = LEVELS * DIGITS };
    if (!pauses->slots) {
        pauses->slots = MEMORY_NEW(pauses->cluster->memory, Slot, SLOTS);
        for (size_t i = 0; i < SLOTS; i++)
            pauses->slots[i] = (Slot){.actor.wake = open_slot, .pauses = pauses};
    }
    file(pauses, (Sleeper){until, frame});
}
