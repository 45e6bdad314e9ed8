/* A seeded pseudorandom permutation of [0, count), which spreads popularity ranks over key numbers.
 * It is computed by rounds of multiply and xorshift with cycle walking, and so needs no table. */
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

/* Returns a permutation of a smaller range, in which a rank keeps its number if both are still in
 * range. If the range is so small that cycle walking would be slow, it makes a new one from
 * `seed`. */
Scatter scatter_shrink(const Scatter *scatter, uint64_t count, uint64_t seed);

uint64_t scatter_apply(const Scatter *scatter, uint64_t rank);
uint64_t scatter_invert(const Scatter *scatter, uint64_t number);

/* Applies the permutation to each rank, in place. */
void scatter_apply_all(const Scatter *scatter, uint64_t *ranks, size_t count);
