#include "request/frame.h"

#include <stdlib.h>

/* Chunks double up to just under 2 MiB: a small run stays small, and a backlog gets huge pages. */
enum { MAX_DOUBLINGS = 6, FIRST_CHUNK_FRAMES = (2 << 20 >> MAX_DOUBLINGS) / FRAME_BYTES };

static size_t frames_in_chunk(size_t chunk)
{
    return (size_t)FIRST_CHUNK_FRAMES << MIN(chunk, MAX_DOUBLINGS);
}

static Frame *frame_at(const FramePool *pool, size_t chunk, size_t index)
{
    return (void *)(pool->chunks[chunk] + index * FRAME_BYTES);
}

void frame_pool_grow(FramePool *pool)
{
    const size_t chunk = pool->chunk_count;
    pool->chunks =
        memory_reserve(pool->memory, pool->chunks, &pool->chunk_capacity, chunk, sizeof(char *));
    pool->chunks[chunk] = memory_alloc(pool->memory, frames_in_chunk(chunk), FRAME_BYTES);
    pool->chunk_count++;
    for (size_t i = frames_in_chunk(chunk); i-- > 0;) {
        Frame *frame = frame_at(pool, chunk, i);
        frame->actor.serial = UINT64_MAX; /* as only a frame that is in use may end */
        frame_end(pool, frame);
    }
}

static int by_age(const void *a, const void *b)
{
    const uint64_t first = ((const Handle *)a)->serial;
    const uint64_t second = ((const Handle *)b)->serial;
    return (first > second) - (first < second);
}

void frame_pool_for_each(FramePool *pool, void (*visit)(Frame *frame, void *context), void *context)
{
    for (size_t chunk = 0; chunk < pool->chunk_count; chunk++)
        for (size_t i = 0; i < frames_in_chunk(chunk); i++)
            if (frame_at(pool, chunk, i)->actor.serial != 0)
                visit(frame_at(pool, chunk, i), context);
}

typedef struct FrameSearch {
    Memory *memory;
    bool (*matches)(const Frame *frame, const void *context);
    const void *context;
    Handle *found;
    size_t count;
    size_t capacity;
} FrameSearch;

static void keep_if_matching(Frame *frame, void *context)
{
    FrameSearch *search = context;
    if (!search->matches(frame, search->context))
        return;
    search->found = memory_reserve(search->memory, search->found, &search->capacity, search->count,
                                   sizeof(Handle));
    search->found[search->count++] = frame_handle(frame);
}

Handle *frame_pool_find(FramePool *pool, bool (*matches)(const Frame *frame, const void *context),
                        const void *context, size_t *count)
{
    FrameSearch search = {.memory = pool->memory, .matches = matches, .context = context};
    search.found = memory_reserve(pool->memory, NULL, &search.capacity, 0, sizeof(Handle));
    frame_pool_for_each(pool, keep_if_matching, &search);
    qsort(search.found, search.count, sizeof(Handle), by_age);
    *count = search.count;
    return search.found;
}

bool frame_has_wanted_waiter(const Frame *shared)
{
    assert(shared->is_shared);
    for (const Frame *waiter = shared->link; waiter; waiter = waiter->link)
        if (frame_is_wanted(waiter))
            return true;
    return false;
}
