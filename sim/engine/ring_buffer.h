/* A stretch of an endless numbered sequence: items are added at the end and dropped from either. */
#pragma once

#include "engine/memory.h"

#include <stdint.h>

typedef struct RingBuffer {
    uint64_t first; /* the number of the first item that is kept */
    uint64_t end;   /* one past the last */
    uint64_t mask;
    char *items;
    size_t item_size;
    Memory *memory;
} RingBuffer;

RingBuffer ring_buffer_make(Memory *memory, size_t item_size, uint64_t first);
void ring_buffer_grow(RingBuffer *ring);

static inline uint64_t ring_buffer_length(const RingBuffer *ring)
{
    return ring->end - ring->first;
}

/* Valid until the next ring_buffer_push. */
static inline void *ring_buffer_at(const RingBuffer *ring, uint64_t number)
{
    return ring->items + (number & ring->mask) * ring->item_size;
}

/* A new last item, to be filled in. */
static inline void *ring_buffer_push(RingBuffer *ring)
{
    if (__builtin_expect(ring_buffer_length(ring) > ring->mask, 0))
        ring_buffer_grow(ring);
    return ring_buffer_at(ring, ring->end++);
}
