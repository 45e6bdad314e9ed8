/* A binary min-heap of events. It starts zeroed. */
#pragma once

#include "base/checks.h"
#include "engine/event.h"
#include "engine/memory.h"

typedef struct EventHeap {
    Event *events; /* from index 1, which puts siblings in one cache line */
    size_t count;
    size_t capacity;
} EventHeap;

static inline void heap_sift_up(Event *events, size_t hole, const Event *event)
{
    for (; hole > 1 && event_precedes(event, &events[hole / 2]); hole /= 2)
        events[hole] = events[hole / 2];
    events[hole] = *event;
}

static inline void heap_push(EventHeap *heap, Memory *memory, const Event *event)
{
    heap->events =
        memory_reserve(memory, heap->events, &heap->capacity, heap->count + 1, sizeof(Event));
    heap_sift_up(heap->events, ++heap->count, event);
}

static inline const Event *heap_first(const EventHeap *heap)
{
    assert_costly(heap->count > 0);
    return &heap->events[1];
}

/* A bottom-up deletion, as in Floyd's heapsort: the hole sinks to a leaf before the last event is
 * placed, since that event nearly always belongs there. */
static inline void heap_drop_first(EventHeap *heap)
{
    assert(heap->count > 0);
    Event *events = heap->events;
    const size_t count = --heap->count;
    if (count == 0)
        return;
    size_t hole = 1;
    for (size_t child = 2; child <= count; child = 2 * hole) {
        child += event_precedes(&events[child + 1], &events[child]);
        events[hole] = events[child];
        hole = child;
    }
    if (hole <= count)
        heap_sift_up(events, hole, &events[count + 1]);
}

/* The time of the second event, or TIME_NEVER. */
static inline Time heap_second_at(const EventHeap *heap)
{
    if (heap->count < 2)
        return TIME_NEVER;
    return MIN(heap->events[2].key.at, heap->events[MIN(heap->count, 3)].key.at);
}

/* Moves the first event to a later time. */
static inline void heap_postpone_first(EventHeap *heap, Time at)
{
    Event *events = heap->events;
    Event event = *heap_first(heap);
    event.key.at = at;
    size_t hole = 1;
    for (size_t child = 2; child <= heap->count; child = 2 * hole) {
        child += child < heap->count && event_precedes(&events[child + 1], &events[child]);
        if (event_precedes(&event, &events[child]))
            break;
        events[hole] = events[child];
        hole = child;
    }
    events[hole] = event;
}
