/* A count-min sketch that estimates how often each key has been used recently, for TinyLFU. Its
 * counters have 4 bits, and are all halved from time to time. A key's four counters share a cache
 * line. It starts zeroed. */
#pragma once

#include "engine/memory.h"
#include "engine/random.h"

enum { SKETCH_MAX = 15, SKETCH_BLOCK_WORDS = 8 };

typedef struct Sketch {
    uint64_t *words;
    uint64_t block_count; /* a power of two */
    uint64_t uses;        /* since the last halving */
} Sketch;

/* Grows it, if need be, to suit a cache of this many entries. Must come before any other use. */
void sketch_fit(Sketch *sketch, Memory *memory, uint64_t entries);

void sketch_count(Sketch *sketch, uint64_t key);
void sketch_halve(Sketch *sketch);

/* Never less than the true count, up to SKETCH_MAX. */
unsigned sketch_estimate(const Sketch *sketch, uint64_t key);

static inline uint64_t *sketch_block(const Sketch *sketch, uint64_t hash)
{
    return sketch->words + (hash & (sketch->block_count - 1)) * SKETCH_BLOCK_WORDS;
}

static inline void sketch_prefetch(const Sketch *sketch, uint64_t key)
{
    if (sketch->words)
        memory_prefetch(sketch_block(sketch, hash_number(key)));
}
