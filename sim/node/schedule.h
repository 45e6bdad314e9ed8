/* The workers of one node that no event will free.
 *
 * A service that has replied early needs no event at its end, but under a worker limit it still
 * takes a worker. So the node keeps the times at which such workers fall free, in a min-heap. Each
 * time has the place that its event would have had, so that ties come out as they would with
 * events.
 *
 * When every worker is in the heap, the earliest time in it is when a new request would start, and
 * so that request's wait is known as it arrives. This is the Kiefer-Wolfowitz recursion for a FIFO
 * queue, which with one worker is Lindley's. A station uses it only if it `computes_waits`; see
 * visits_allow_computed_waits.
 *
 * Every time in a schedule lies within the present interval of measurement. */
#pragma once

#include "engine/ring_buffer.h"
#include "node/station.h"

typedef struct WorkerSchedule {
    Actor release; /* frees a worker, once the times have been handed to the clock */
    Station *station;
    EventKey *free_at; /* the heap, from index 0; some of its times may have passed */
    size_t count;
    size_t capacity;
    RingBuffer starts; /* of the requests whose waits were computed; some may have passed */
} WorkerSchedule;

/* Replaces the earliest time. */
static inline void schedule_replace_first(WorkerSchedule *schedule, EventKey key)
{
    EventKey *heap = schedule->free_at;
    const size_t count = schedule->count;
    size_t hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        child += child + 1 < count && event_key_precedes(heap[child + 1], heap[child]);
        if (event_key_precedes(key, heap[child]))
            break;
        heap[hole] = heap[child];
        hole = child;
    }
    heap[hole] = key;
}

static inline void schedule_drop_first(WorkerSchedule *schedule)
{
    assert_costly(schedule->count > 0);
    schedule->count--;
    schedule_replace_first(schedule, schedule->free_at[schedule->count]);
}

static inline void schedule_push(WorkerSchedule *schedule, Memory *memory, EventKey key)
{
    EventKey *heap = memory_reserve(memory, schedule->free_at, &schedule->capacity, schedule->count,
                                    sizeof(EventKey));
    schedule->free_at = heap;
    size_t hole = schedule->count++;
    for (; hole > 0 && event_key_precedes(key, heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = key;
}

/* Whether a worker that is in the heap has fallen free. */
static inline bool schedule_has_free_worker(const WorkerSchedule *schedule, const Clock *clock)
{
    return schedule->count > 0 && clock_has_passed(clock, schedule->free_at[0]);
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
static inline void schedule_note_queue(WorkerSchedule *schedule, Station *station, Node *node)
{
    const Time now = station->cluster->clock.now;
    const uint64_t record = node->queue_max + 1;
    if (schedule_has_waiting(schedule, record - MIN(node->waiting, record), now))
        node->queue_max = record;
    if (station->node_count == 1)
        station->queue_max = node->queue_max;
    else if (station->computed_starts + station->waiting > station->queue_max)
        schedules_count_whole_queue(station);
}

/* Counts a request that waits from now until `start`. */
static inline void schedule_add_wait(WorkerSchedule *schedule, Station *station, Node *node,
                                     Time start)
{
    const Time now = station->cluster->clock.now;
    assert_costly(start > now);
    if (ring_buffer_is_full(&schedule->starts))
        schedule_drop_started(schedule, now);
    *(Time *)ring_buffer_push(&schedule->starts) = start;
    station->computed_starts++;
    node->waiting_ns += (uint64_t)(start - now);
    schedule_note_queue(schedule, station, node);
}

/* Gives the station's nodes their schedules, or empties them. Call only between intervals.
 * `release` is the wake function of each schedule's actor. */
void schedules_reset(Station *station, void (*release)(Actor *actor));

/* Gives each worker in the heap an event that frees it, and counts it as busy until then. A request
 * that must wait in the node's real queue needs this. */
void schedule_hand_to_clock(WorkerSchedule *schedule, Node *node);
