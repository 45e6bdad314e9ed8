/* The bit array of a filter, divided into cells of equal width. A Bloom filter uses the cells as
 * counters, and a cuckoo filter as slots for fingerprints. */
#pragma once

#include "base/checks.h"
#include "engine/memory.h"
#include "engine/random.h"

#include <string.h>

typedef struct CellShape {
    double count; /* a whole number, which may be too large to allocate until it has been checked */
    unsigned bits;
    unsigned hashes; /* of a Bloom filter */
} CellShape;

typedef struct FilterCells {
    unsigned char *bytes;
    uint64_t count;
    unsigned bits; /* at most 32 */
    unsigned hashes;
    uint64_t seed;
    Random random;
    uint64_t saturated; /* counters that have stuck at their largest value */
    bool is_full;       /* a key could not be added, so that any key may be in the set */
} FilterCells;

typedef struct FilterOps {
    void (*add)(FilterCells *cells, const uint64_t *keys, size_t count);
    /* The key must have been added. */
    void (*remove)(FilterCells *cells, uint64_t key);
    bool (*may_contain)(const FilterCells *cells, uint64_t key);
    void (*prefetch)(const FilterCells *cells, uint64_t key);
} FilterOps;

extern const FilterOps BLOOM_OPS; /* counting, if the cells are wider than a bit */
extern const FilterOps CUCKOO_OPS;

/* Cells are read a word at a time, so the last has a word to spare. */
static inline void cells_open(FilterCells *cells, Memory *memory, CellShape shape, uint64_t seed)
{
    assert(shape.bits >= 1 && shape.bits <= 32);
    const uint64_t count = (uint64_t)shape.count;
    *cells = (FilterCells){
        .bytes = memory_alloc(memory, count * shape.bits / 8 + sizeof(uint64_t), 1),
        .count = count,
        .bits = shape.bits,
        .hashes = shape.hashes,
        .seed = seed_derive(seed, "hashes"),
        .random = random_stream(seed, "cells"),
    };
}

static inline uint64_t cells_hash(const FilterCells *cells, uint64_t key)
{
    return hash_number(key ^ cells->seed);
}

static inline uint64_t cell_max(const FilterCells *cells)
{
    return (UINT64_C(1) << cells->bits) - 1;
}

static inline unsigned char *cell_address(const FilterCells *cells, uint64_t index)
{
    return cells->bytes + index * cells->bits / 8;
}

static inline unsigned cell_shift(const FilterCells *cells, uint64_t index)
{
    return (unsigned)(index * cells->bits % 8);
}
