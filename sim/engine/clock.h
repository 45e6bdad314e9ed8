/* The present time and the pending events. Events at one instant run by rank, and then in the order
 * in which they were scheduled.
 *
 * A binary heap can hold any event. Fixed-delay queues, a calendar queue and a timing wheel keep
 * most events out of it. They only save time: the order of events is the same without them. */
#pragma once

#include "engine/calendar_queue.h"
#include "engine/delay_queue.h"
#include "engine/event_heap.h"

enum { CLOCK_DELAY_QUEUES = 8 };

typedef struct TimerWheel TimerWheel;

typedef struct Clock {
    Time now;
    Time next_at;           /* of the first event, or TIME_NEVER */
    uint64_t running_order; /* of the event that is running; the highest possible between events */
    uint64_t next_sequence;
    /* The first event outside the calendar, and the queue that holds it, or NULL for the heap. */
    EventKey first_outside;
    FixedDelayQueue *first_outside_queue;
    CalendarQueue calendar;
    EventHeap heap;
    TimerWheel *wheel; /* NULL until there are very many pauses */
    /* The calendar's buckets are tuned to the rate of the events that have no fixed delay. */
    uint64_t events_since_tuning;
    Time tuned_at;
    Memory *memory;
    size_t delay_queue_count;
    FixedDelayQueue delay_queues[CLOCK_DELAY_QUEUES];
} Clock;

void clock_open(Clock *clock, Memory *memory);

/* The queue for this delay and rank, or NULL if all are taken. */
FixedDelayQueue *clock_delay_queue(Clock *clock, Time delay, Rank rank);

/* Wakes `actor` at a time that is not in the past. `queue` is NULL or has this rank, and may be
 * offered an event with any delay. */
void clock_schedule(Clock *clock, FixedDelayQueue *queue, Rank rank, Time at, Actor *actor);

/* As clock_schedule with the rank of an arrival, for pauses of which there may be millions at once,
 * such as backoffs. The event must not be cancelled. */
void clock_schedule_pause(Clock *clock, Time at, Actor *actor);

/* Takes the place that an event would have if it were scheduled now, without scheduling one. */
static inline EventKey clock_reserve(Clock *clock, Rank rank, Time at)
{
    enum { RANK_SHIFT = 62 };
    return (EventKey){at, (uint64_t)rank << RANK_SHIFT | clock->next_sequence++};
}

/* Whether an event in this reserved place would have run by now. */
static inline bool clock_has_passed(const Clock *clock, EventKey key)
{
    return event_key_precedes(key, (EventKey){clock->now, clock->running_order});
}

/* Schedules an event after all, in a reserved place that has not passed. */
void clock_schedule_reserved(Clock *clock, EventKey key, Actor *actor);

/* The same for an arrival that is due now, and may be one of a great many. */
void clock_schedule_reserved_now(Clock *clock, EventKey key, Actor *actor);

/* Runs the first event, which must exist. */
void clock_step(Clock *clock);

/* Runs every event up to and including `time`, which becomes the present. */
static inline void clock_run_through(Clock *clock, Time time)
{
    assert_costly(time >= clock->now && time < TIME_NEVER);
    while (clock->next_at <= time)
        clock_step(clock);
    clock->now = time;
    clock->running_order = UINT64_MAX;
}
