#include "node/schedule.h"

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
