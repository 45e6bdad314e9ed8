/* A ring buffer that grows. Its items are numbered in the order in which they were added, and are
 * dropped from either end by moving `first` or `end`. */
#pragma once

#include "base/checks.h"
#include "engine/memory.h"

#include <stdint.h>

typedef struct RingBuffer {
    uint64_t first; /* the number of the first item that is kept */
    uint64_t end;   /* one past the last */
    uint64_t mask;  /* the capacity, which is a power of two, less one */
    char *items;
    size_t item_size;
    Memory *memory;
} RingBuffer;

RingBuffer ring_buffer_make(Memory *memory, size_t item_size, uint64_t first);

/* Doubles its capacity. */
void ring_buffer_grow(RingBuffer *ring);

static inline uint64_t ring_buffer_length(const RingBuffer *ring)
{
    return ring->end - ring->first;
}

static inline bool ring_buffer_is_full(const RingBuffer *ring)
{
    return ring_buffer_length(ring) > ring->mask;
}

/* The pointer is valid until the next push. */
static inline void *ring_buffer_at(const RingBuffer *ring, uint64_t number)
{
    assert_costly(number - ring->first < ring_buffer_length(ring));
    return ring->items + (number & ring->mask) * ring->item_size;
}

/* A new last item, for the caller to fill in. */
static inline void *ring_buffer_push(RingBuffer *ring)
{
    if (__builtin_expect(ring_buffer_is_full(ring), 0))
        ring_buffer_grow(ring);
    const uint64_t number = ring->end++;
    return ring_buffer_at(ring, number);
}
