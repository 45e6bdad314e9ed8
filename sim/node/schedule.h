/* The workers of one node that no event will free.
 *
 * A service that has replied early needs no event at its end, but under a worker limit it still
 * takes a worker. So the node keeps a list of the times at which such workers fall free. Each time
 * has the place that its event would have had, so that ties come out as they would with events.
 * Times that have passed are cleared away only when the list is full or the limit seems reached, so
 * a limit that never binds costs next to nothing.
 *
 * When every worker is in the list, the earliest time in it is when a new request would start, and
 * so that request's wait is known as it arrives. This is the Kiefer-Wolfowitz recursion for a FIFO
 * queue, which with one worker is Lindley's. A station uses it only if it `computes_waits`; see
 * visits_allow_computed_waits.
 *
 * Every time in a schedule lies within the present interval of measurement. Unless it is empty, its
 * times and the node's busy workers together are within the worker limit. */
#pragma once

#include "engine/ring_buffer.h"
#include "node/station.h"

typedef struct WorkerSchedule {
    Actor release; /* frees a worker, once the times have been handed to the clock */
    Station *station;
    EventKey *free_at; /* in no order; some may have passed */
    size_t count;
    size_t capacity;
    RingBuffer starts; /* of the requests whose waits were computed; some may have passed */
} WorkerSchedule;

/* Looking through a list this short is quicker than clearing it. */
enum { SCHEDULE_SHORT = 8 };

/* Clears away the times that have passed, and enlarges the list unless that frees half of it. */
void schedule_make_room(WorkerSchedule *schedule);

/* Clears away the times that have passed. If that frees too few of a long list to be worth doing
 * for each request, it hands the rest to the clock. */
void schedule_clear_passed(WorkerSchedule *schedule, Node *node);

/* Keeps a worker taken until `free_at`. */
static inline void schedule_add(WorkerSchedule *schedule, Clock *clock, Time free_at)
{
    if (__builtin_expect(schedule->count == schedule->capacity, 0))
        schedule_make_room(schedule);
    const EventKey key = clock_reserve(clock, RANK_COMPLETION, free_at);
    schedule->free_at[schedule->count++] = key;
}

/* The worker that falls free first. There must be one. */
static inline EventKey *schedule_earliest(const WorkerSchedule *schedule)
{
    EventKey *keys = schedule->free_at;
    size_t earliest = 0;
    for (size_t i = 1; i < schedule->count; i++)
        earliest += (i - earliest) * event_key_precedes(keys[i], keys[earliest]);
    return &keys[earliest];
}

static inline void schedule_remove(WorkerSchedule *schedule, EventKey *key)
{
    *key = schedule->free_at[--schedule->count];
}

/* Whether at least this many of the requests whose waits were computed are still waiting. They
 * start in order, so one look tells. */
static inline bool schedule_has_waiting(const WorkerSchedule *schedule, uint64_t count, Time now)
{
    const RingBuffer *starts = &schedule->starts;
    return count == 0 || (count <= ring_buffer_length(starts) &&
                          *(const Time *)ring_buffer_at(starts, starts->end - count) > now);
}

/* Forgets the starts that have passed. */
void schedule_drop_started(WorkerSchedule *schedule, Time now);

/* Brings the station's longest queue up to date. It looks at every node. */
void schedules_count_whole_queue(Station *station);

/* Brings the longest queues up to date, after one more request has come to wait at this node. */
static inline void schedule_note_queue(WorkerSchedule *schedule, Station *station, Node *node,
                                       Time now)
{
    const uint64_t record = node->queue_max + 1;
    if (schedule_has_waiting(schedule, record - MIN(node->waiting, record), now))
        node->queue_max = record;
    if (station->node_count == 1)
        station->queue_max = node->queue_max;
    else if (station->computed_starts + station->waiting > station->queue_max)
        schedules_count_whole_queue(station);
}

/* Counts a request whose wait has been computed. */
static inline void schedule_add_wait(WorkerSchedule *schedule, Station *station, Node *node,
                                     Time now, Time wait)
{
    assert_costly(wait > 0);
    if (ring_buffer_is_full(&schedule->starts))
        schedule_drop_started(schedule, now);
    *(Time *)ring_buffer_push(&schedule->starts) = now + wait;
    station->computed_starts++;
    node->waiting_ns += (uint64_t)wait;
    schedule_note_queue(schedule, station, node, now);
}

/* Gives the station's nodes their schedules, or empties them. Call only between intervals.
 * `release` is the wake function of each schedule's actor. */
void schedules_reset(Station *station, void (*release)(Actor *actor));

/* Gives each worker in the list an event that frees it, and counts it as busy until then. A request
 * that must wait in the node's real queue needs this. */
void schedule_hand_to_clock(WorkerSchedule *schedule, Node *node);
