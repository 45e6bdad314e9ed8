#include "node/schedule.h"

static void drop_passed(WorkerSchedule *schedule)
{
    const Clock *clock = &schedule->station->cluster->clock;
    const EventKey now = {clock->now, clock->running_order};
    EventKey *const end = schedule->free_at + schedule->count;
    EventKey *kept = schedule->free_at;
    for (const EventKey *key = schedule->free_at; key < end; key++) {
        *kept = *key;
        kept += !event_key_precedes(*key, now);
    }
    schedule->count = (size_t)(kept - schedule->free_at);
}

void schedule_make_room(WorkerSchedule *schedule)
{
    if (schedule->count > 0)
        drop_passed(schedule);
    schedule->free_at = memory_reserve(schedule->station->cluster->memory, schedule->free_at,
                                       &schedule->capacity, 2 * schedule->count, sizeof(EventKey));
}

void schedule_clear_passed(WorkerSchedule *schedule, Node *node)
{
    enum { MAX_LOOKS_FOR_EACH_FREED = 32 };
    const size_t count = schedule->count;
    drop_passed(schedule);
    if (count > MAX_LOOKS_FOR_EACH_FREED * (count - schedule->count + 1))
        schedule_hand_to_clock(schedule, node);
}

void schedule_drop_started(WorkerSchedule *schedule, Time now)
{
    /* A binary search, as most of a full buffer has usually started. */
    uint64_t waiting = 0;
    const uint64_t length = ring_buffer_length(&schedule->starts);
    for (uint64_t step = (uint64_t)1 << g_bit_storage(length); step > 0; step /= 2)
        waiting += schedule_has_waiting(schedule, waiting + step, now) ? step : 0;
    schedule->starts.first = schedule->starts.end - waiting;
    schedule->station->computed_starts -= length - waiting;
}

void schedules_count_whole_queue(Station *station)
{
    for (uint32_t node = 0; station->computed_starts > 0 && node < station->node_count; node++)
        schedule_drop_started(&station->schedules[node], station->cluster->clock.now);
    station->queue_max = MAX(station->queue_max, station->computed_starts + station->waiting);
}

void schedules_reset(Station *station, void (*release)(Actor *actor))
{
    Cluster *cluster = station->cluster;
    if (!station->schedules)
        station->schedules = MEMORY_NEW(cluster->memory, WorkerSchedule, station->node_count);
    for (uint32_t node = 0; node < station->node_count; node++) {
        WorkerSchedule *schedule = &station->schedules[node];
        for (size_t i = 0; i < schedule->count; i++)
            assert_costly(schedule->free_at[i].at < cluster->clock.now);
        schedule->release.wake = release;
        schedule->station = station;
        schedule->count = 0;
        if (station->computes_waits && !schedule->starts.items)
            schedule->starts = ring_buffer_make(cluster->memory, sizeof(Time), 0);
    }
}

void schedule_hand_to_clock(WorkerSchedule *schedule, Node *node)
{
    Clock *clock = &schedule->station->cluster->clock;
    for (size_t i = 0; i < schedule->count; i++) {
        assert(!clock_has_passed(clock, schedule->free_at[i]));
        clock_schedule_reserved(clock, schedule->free_at[i], &schedule->release);
    }
    node->busy += schedule->count;
    schedule->count = 0;
}
