/* Events with one constant delay are scheduled in time order, so a tape can hold them. */
#pragma once

#include "engine/event.h"
#include "engine/ring_buffer.h"

typedef struct Lane {
    RingBuffer events;
    Time delay;
    Rank rank;
} Lane;

/* The event that has this many before it. */
static inline const Event *lane_event(const Lane *lane, size_t place)
{
    return ring_buffer_at(&lane->events, lane->events.first + place);
}

/* Most timeouts never fire, and go here without a turn of their own. */
static inline void lane_drop_first(Lane *lane)
{
    do
        lane->events.first++;
    while (lane->rank == RANK_TIMEOUT && ring_buffer_length(&lane->events) > 0 &&
           event_is_cancelled(lane_event(lane, 0)));
}
