/* Each round is a bijection on the smallest power of two that holds `count`. Applying the rounds
 * again until the result is in range (cycle walking) makes a bijection on [0, count). */
#include "keys/scatter.h"

#include "base/checks.h"
#include "engine/random.h"

#include <glib.h>

Scatter scatter_make(uint64_t count, uint64_t seed)
{
    const unsigned bits = g_bit_storage(count - 1);
    Scatter scatter = {.count = count, .mask = UINT64_MAX >> (64 - bits), .shift = (bits + 1) / 2};
    Random random = random_stream(seed, "scatter");
    for (int round = 0; round < SCATTER_ROUNDS; round++)
        scatter.multipliers[round] = random_bits(&random) | 1;
    scatter.offset = random_bits(&random);
    return scatter;
}

Scatter scatter_shrink(const Scatter *scatter, uint64_t count, uint64_t seed)
{
    assert(count <= scatter->count);
    /* A draw walks about mask ÷ count steps. */
    enum { LONGEST_WALK = 32 };
    Scatter shrunk = *scatter;
    while (shrunk.mask / LONGEST_WALK > count)
        shrunk = scatter_make(shrunk.mask / LONGEST_WALK + 1, seed);
    shrunk.count = count;
    return shrunk;
}

static inline uint64_t forward(const Scatter *scatter, uint64_t x)
{
    x += scatter->offset;
#pragma GCC unroll 3
    for (int round = 0; round < SCATTER_ROUNDS; round++) {
        x = x * scatter->multipliers[round] & scatter->mask;
        x ^= x >> scatter->shift;
    }
    return x;
}

/* Returns the multiplicative inverse modulo 2^64. Each step of Newton's iteration doubles the
 * number of correct bits. */
static uint64_t reciprocal(uint64_t odd)
{
    uint64_t inverse = odd;
    for (int i = 0; i < 5; i++)
        inverse *= 2 - odd * inverse;
    return inverse;
}

static uint64_t backward(const Scatter *scatter, uint64_t x)
{
    for (int round = SCATTER_ROUNDS - 1; round >= 0; round--) {
        x ^= x >> scatter->shift;
        x = x * reciprocal(scatter->multipliers[round]) & scatter->mask;
    }
    return (x - scatter->offset) & scatter->mask;
}

uint64_t scatter_apply(const Scatter *scatter, uint64_t rank)
{
    assert_costly(rank < scatter->count);
    do
        rank = forward(scatter, rank);
    while (rank >= scatter->count);
    return rank;
}

uint64_t scatter_invert(const Scatter *scatter, uint64_t number)
{
    assert_costly(number < scatter->count);
    do
        number = backward(scatter, number);
    while (number >= scatter->count);
    return number;
}

/* Permutes up to 64 ranks. A bit mask records those that are still out of range, because a branch
 * for each rank would often be mispredicted. */
static void apply_batch(const Scatter *shared, uint64_t *ranks, size_t count)
{
    const Scatter scatter = *shared;
    uint64_t walking = 0;
    for (size_t i = count; i-- > 0;) {
        ranks[i] = forward(&scatter, ranks[i]);
        walking = 2 * walking + (ranks[i] >= scatter.count);
    }
    while (walking != 0) {
        for (uint64_t left = walking; left != 0; left &= left - 1) {
            const int at = __builtin_ctzll(left);
            ranks[at] = forward(&scatter, ranks[at]);
            walking ^= (uint64_t)(ranks[at] < scatter.count) << at;
        }
    }
}

void scatter_apply_all(const Scatter *scatter, uint64_t *ranks, size_t count)
{
    enum { AT_ONCE = 64 };
    for (size_t done = 0; done < count; done += AT_ONCE)
        apply_batch(scatter, ranks + done, MIN(count - done, AT_ONCE));
}
