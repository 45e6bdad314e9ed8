#include "engine/memory.h"

#include "base/checks.h"
#include "platform/pages.h"

#include <stdlib.h>
#include <string.h>

/* Blocks of this many bytes or more are mapped, and smaller ones come from the C library. */
enum { MAPPED_FROM = 1 << 20 };

typedef struct Cleanup {
    GDestroyNotify run;
    void *data;
} Cleanup;

static void *acquire(size_t bytes)
{
    if (bytes >= MAPPED_FROM)
        return pages_map(bytes);
    void *block = aligned_alloc(CACHE_LINE, (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE);
    return block ? memset(block, 0, bytes) : NULL;
}

static void release(gpointer block, gpointer size, gpointer unused)
{
    (void)unused;
    const size_t bytes = GPOINTER_TO_SIZE(size);
    UNPOISON(block, bytes);
    if (bytes < MAPPED_FROM)
        free(block);
    else
        pages_unmap(block, bytes);
}

static void *enlarge(void *block, size_t old_bytes, size_t bytes)
{
    if (old_bytes >= MAPPED_FROM)
        return pages_grow(block, old_bytes, bytes);
    void *copy = acquire(bytes);
    if (copy && block) {
        memcpy(copy, block, old_bytes);
        free(block);
    }
    return copy;
}

void memory_open(Memory *memory, Halt *halt, size_t limit)
{
    *memory = (Memory){.halt = halt,
                       .limit = limit,
                       .sizes = g_hash_table_new(NULL, NULL),
                       .cleanups = g_array_new(FALSE, FALSE, sizeof(Cleanup))};
}

void memory_on_close(Memory *memory, GDestroyNotify cleanup, void *data)
{
    g_array_append_vals(memory->cleanups, &(Cleanup){cleanup, data}, 1);
}

void memory_close(Memory *memory)
{
    for (guint i = memory->cleanups->len; i-- > 0;) {
        const Cleanup *cleanup = &g_array_index(memory->cleanups, Cleanup, i);
        cleanup->run(cleanup->data);
    }
    g_array_unref(memory->cleanups);
    g_hash_table_foreach(memory->sizes, release, NULL);
    g_hash_table_unref(memory->sizes);
}

void *memory_grow(Memory *memory, void *block, size_t count, size_t size)
{
    const size_t old_bytes = GPOINTER_TO_SIZE(g_hash_table_lookup(memory->sizes, block));
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes))
        halt_now(memory->halt, HALT_MEMORY_LIMIT);
    bytes = MAX(bytes, MAX(old_bytes, 1));
    if (bytes - old_bytes > memory->limit - memory->used)
        halt_now(memory->halt, HALT_MEMORY_LIMIT);

    g_hash_table_remove(memory->sizes, block);
    void *grown = enlarge(block, old_bytes, bytes);
    if (!grown) {
        release(block, GSIZE_TO_POINTER(old_bytes), NULL);
        halt_now(memory->halt, HALT_NO_MEMORY);
    }
    g_hash_table_insert(memory->sizes, grown, GSIZE_TO_POINTER(bytes));
    memory->used += bytes - old_bytes;
    memory->peak = MAX(memory->peak, memory->used);
    return grown;
}

void *memory_alloc(Memory *memory, size_t count, size_t size)
{
    return memory_grow(memory, NULL, count, size);
}

void memory_free(Memory *memory, void *block)
{
    gpointer size = g_hash_table_lookup(memory->sizes, block);
    assert(!block || size);
    g_hash_table_remove(memory->sizes, block);
    memory->used -= GPOINTER_TO_SIZE(size);
    release(block, size, NULL);
}
