#include "engine/ring_buffer.h"

#include <string.h>

enum { FIRST_CAPACITY = 16 };

RingBuffer ring_buffer_make(Memory *memory, size_t item_size, uint64_t first)
{
    char *items = memory_alloc(memory, FIRST_CAPACITY, item_size);
    return (RingBuffer){first, first, FIRST_CAPACITY - 1, items, item_size, memory};
}

/* With both halves alike, each item is in place whichever half its number now points to. */
void ring_buffer_grow(RingBuffer *ring)
{
    const size_t capacity = ring->mask + 1;
    ring->items = memory_grow(ring->memory, ring->items, 2 * capacity, ring->item_size);
    memcpy(ring->items + capacity * ring->item_size, ring->items, capacity * ring->item_size);
    ring->mask = 2 * capacity - 1;
}
