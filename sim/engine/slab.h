/* A slab allocator, for objects of one size that come and go often.
 *
 * An object's memory stays valid until the replication ends, because a cancelled event may still
 * read the serial number of its actor. Under AddressSanitizer the rest of a free object is
 * poisoned. */
#pragma once

#include "base/checks.h"
#include "engine/event.h"
#include "engine/memory.h"

typedef struct Slab {
    void *free; /* each free object begins with a pointer to the next */
    size_t size;
    size_t count; /* ever made */
    /* Where the objects have an Actor, besides any at their start; 0 if they have no such one. */
    size_t actor_offset;
    Memory *memory;
} Slab;

static inline Slab slab_make(Memory *memory, size_t size)
{
    assert(size >= sizeof(void *) && size % sizeof(void *) == 0);
    return (Slab){.size = size, .memory = memory};
}

void slab_grow(Slab *slab);

/* The object is not zeroed. */
static inline void *slab_take(Slab *slab)
{
    if (__builtin_expect(!slab->free, 0))
        slab_grow(slab);
    void *object = slab->free;
    __builtin_memcpy(&slab->free, object, sizeof slab->free);
    UNPOISON(object, slab->size);
    return object;
}

static inline void slab_give(Slab *slab, void *object)
{
    __builtin_memcpy(object, &slab->free, sizeof slab->free);
    slab->free = object;
    POISON(object, slab->size);
    UNPOISON(object, MIN(slab->size, sizeof(Actor)));
    UNPOISON((char *)object + slab->actor_offset, MIN(slab->size, sizeof(Actor)));
}
