/* Events that all have one delay are scheduled in the order in which they will run, so a ring
 * buffer can hold them, with no sorting. Timeouts and constant service times are of this kind. */
#pragma once

#include "engine/event.h"
#include "engine/ring_buffer.h"

typedef struct FixedDelayQueue {
    RingBuffer events;
    Time delay;
    Rank rank;
} FixedDelayQueue;

static inline size_t delay_queue_length(const FixedDelayQueue *queue)
{
    return ring_buffer_length(&queue->events);
}

/* The event that has this many before it. */
static inline const Event *delay_queue_at(const FixedDelayQueue *queue, size_t place)
{
    return ring_buffer_at(&queue->events, queue->events.first + place);
}

/* Most timeouts are cancelled, and are dropped here without ever becoming the clock's next event.
 */
static inline void delay_queue_drop_cancelled(FixedDelayQueue *queue)
{
    while (queue->rank == RANK_TIMEOUT && delay_queue_length(queue) > 0 &&
           event_is_cancelled(delay_queue_at(queue, 0)))
        queue->events.first++;
}
