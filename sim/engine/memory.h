/* All of one replication's memory. It counts the bytes asked for, which are the same on every
 * machine, and halts the replication rather than return NULL. */
#pragma once

#include "engine/halt.h"

#include <glib.h>
#include <stddef.h>

enum { CACHE_LINE = 64 };

typedef struct Memory {
    Halt *halt;
    size_t limit;
    size_t used;
    size_t peak;       /* of `used` */
    GHashTable *sizes; /* of each block, by its address */
    GArray *cleanups;
} Memory;

void memory_open(Memory *memory, Halt *halt, size_t limit);
/* Runs the clean-ups, newest first, and frees every block that is left. */
void memory_close(Memory *memory);

/* Has `cleanup(data)` called when the replication ends, however it does. */
void memory_on_close(Memory *memory, GDestroyNotify cleanup, void *data);

/* Zeroed, and aligned to a cache line. */
void *memory_alloc(Memory *memory, size_t count, size_t size) __attribute__((returns_nonnull));
#define MEMORY_NEW(memory, Type, count) ((Type *)memory_alloc(memory, count, sizeof(Type)))

/* Enlarges a block (or NULL), which may move. The new part is zeroed. */
void *memory_grow(Memory *memory, void *block, size_t count, size_t size)
    __attribute__((returns_nonnull));

void memory_free(Memory *memory, void *block);

/* `block`, grown if need be so that it has an element at `index`. */
static inline void *memory_reserve(Memory *memory, void *block, size_t *capacity, size_t index,
                                   size_t size)
{
    if (index < *capacity)
        return block;
    const size_t wanted = index + index / 2 + 16;
    block = memory_grow(memory, block, wanted, size);
    *capacity = wanted;
    return block;
}

/* The struct of which `pointer` is this member. */
#define CONTAINER_OF(pointer, Type, member)                                                        \
    ((Type *)(void *)((char *)(pointer)-offsetof(Type, member)))

/* GCC deletes calls to a function that only prefetches, taking it to have no effect. */
static inline void memory_prefetch(const void *address)
{
    __builtin_prefetch(address);
    __asm__ volatile("");
}
