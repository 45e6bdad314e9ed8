/* A seeded permutation of [0, count), in no memory: it scatters ranks over key numbers. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { SCATTER_ROUNDS = 3 };

typedef struct Scatter {
    uint64_t count;
    uint64_t mask; /* of a power of two that holds `count` */
    unsigned shift;
    uint64_t multipliers[SCATTER_ROUNDS];
    uint64_t offset;
} Scatter;

Scatter scatter_make(uint64_t count, uint64_t seed);

/* A permutation of fewer numbers, in which each rank that still fits keeps its number. Once nearly
 * none would fit, it is a new one from `seed`. */
Scatter scatter_shrink(const Scatter *scatter, uint64_t count, uint64_t seed);

uint64_t scatter_apply(const Scatter *scatter, uint64_t rank);
uint64_t scatter_invert(const Scatter *scatter, uint64_t number);

/* In place. */
void scatter_apply_all(const Scatter *scatter, uint64_t *ranks, size_t count);
