#include "tiers/cache/eviction/sketch.h"

#include <string.h>

/* Each row is two words of a block. A block has 128 counters, so there are 8 to 16 an entry. */
enum { ROWS = 4, FIRST_BLOCKS = 32, ENTRIES_PER_BLOCK = 16 };

void sketch_fit(Sketch *sketch, Memory *memory, uint64_t entries)
{
    if (!sketch->words) {
        sketch->block_count = FIRST_BLOCKS;
        sketch->words = MEMORY_NEW(memory, uint64_t, sketch->block_count * SKETCH_BLOCK_WORDS);
    }
    /* Doubling copies the table, so a key's block is either its old one or the copy of that. The
     * counts are halved first, to reduce the effect of the smaller table's collisions. */
    while (entries > sketch->block_count * ENTRIES_PER_BLOCK) {
        const size_t words = sketch->block_count * SKETCH_BLOCK_WORDS;
        sketch_halve(sketch);
        sketch->words = memory_grow(memory, sketch->words, 2 * words, sizeof(uint64_t));
        memcpy(sketch->words + words, sketch->words, words * sizeof(uint64_t));
        sketch->block_count *= 2;
    }
}

typedef struct Counter {
    uint64_t *word;
    unsigned shift;
} Counter;

static inline Counter counter_of(const Sketch *sketch, uint64_t hash, unsigned row)
{
    const unsigned bits = (unsigned)(hash >> (32 + 8 * row));
    return (Counter){sketch_block(sketch, hash) + (2 * row + (bits & 1)), (bits >> 1 & 15) * 4};
}

void sketch_count(Sketch *sketch, uint64_t key)
{
    const uint64_t hash = hash_number(key);
    const Sketch table = *sketch;
#pragma GCC unroll ROWS
    for (unsigned row = 0; row < ROWS; row++) {
        const Counter at = counter_of(&table, hash, row);
        const uint64_t one = UINT64_C(1) << at.shift;
        *at.word += one & -(uint64_t)((~*at.word & one * SKETCH_MAX) != 0);
    }
    sketch->uses++;
}

void sketch_halve(Sketch *sketch)
{
    const uint64_t *end = sketch->words + sketch->block_count * SKETCH_BLOCK_WORDS;
    for (uint64_t *word = sketch->words; word < end; word++)
        *word = *word >> 1 & UINT64_C(0x7777777777777777);
    sketch->uses = 0;
}

unsigned sketch_estimate(const Sketch *sketch, uint64_t key)
{
    const uint64_t hash = hash_number(key);
    unsigned min = SKETCH_MAX;
#pragma GCC unroll ROWS
    for (unsigned row = 0; row < ROWS; row++) {
        const Counter at = counter_of(sketch, hash, row);
        min = MIN(min, (unsigned)(*at.word >> at.shift & SKETCH_MAX));
    }
    return min;
}
