/* The first half of a request's visit to a node: finding a worker, and starting its service.
 *
 * An Admission lives on the caller's stack. Often this half is all that there is, because the
 * answer is known when service starts and the reply may be early (see request/frame.h). The request
 * then takes no frame and no event. Otherwise visit_begin gives it a frame, and goes on from there.
 */
#pragma once

#include "node/schedule.h"

typedef enum AdmissionState {
    ADMISSION_REPLIED,   /* it is ok at `ends`, with `version` */
    ADMISSION_SERVING,   /* its service has started, and goes on until `ends` */
    ADMISSION_NO_WORKER, /* it must wait, be rejected, or find its node down */
} AdmissionState;

struct Admission {
    /* From whoever routes the request: */
    Frame *caller; /* NULL for a client that has no frame yet */
    uint32_t node;
    bool is_observed; /* the station's observer is to be told of its reply */

    bool is_answered; /* what the kind's `start` returned */
    AdmissionState state;
    Time ends;

    /* For the kind's `start`. The visit gets both, if there is one. */
    Version version; /* begins as the request's */
    int64_t note;    /* begins as 0 */
};

/* Applies the kind's rule for the start of a service, and draws its time. */
static inline void admission_start(Admission *admission, Station *station, const Request *request,
                                   Time start)
{
    admission->version = request->version;
    admission->note = 0;
    admission->is_answered =
        station->rules.start && station->rules.start(station->tier, request, admission);
    admission->ends =
        time_add(start, station_take_time(station, &station->nodes[admission->node], request));
}

/* Whether a request that finds every worker taken can be given its start now. It must be a read
 * that will reply early, and there must be room in the queue. */
static inline bool can_compute_wait(const Station *station, uint32_t index, const Request *request,
                                    Time early_reply_until)
{
    const Node *node = &station->nodes[index];
    const WorkerSchedule *schedule = &station->schedules[index];
    return station->computes_waits && node->busy == 0 && request->operation == OPERATION_READ &&
           station_peek_read_time(station, node) <= early_reply_until - schedule->free_at[0].at &&
           !schedule_has_waiting(schedule, station->spec->queue, station->cluster->clock.now);
}

/* When the request can have a worker, at a station that has a worker limit; TIME_NEVER if only
 * events can tell. */
static inline Time find_start(const Station *station, uint32_t index, const Request *request,
                              Time early_reply_until)
{
    const Clock *clock = &station->cluster->clock;
    const WorkerSchedule *schedule = &station->schedules[index];
    if (schedule_has_free_worker(schedule, clock) ||
        station->nodes[index].busy + schedule->count < station->spec->workers)
        return clock->now;
    return can_compute_wait(station, index, request, early_reply_until) ? schedule->free_at[0].at
                                                                        : TIME_NEVER;
}

/* Keeps a worker taken until `ends`. One that is in the heap is used if there is one, so that the
 * heap is never larger than the most services that have overlapped. */
static inline void take_scheduled_worker(Station *station, uint32_t index, Time start, Time ends)
{
    Cluster *cluster = station->cluster;
    WorkerSchedule *schedule = &station->schedules[index];
    const bool has_waited = start > cluster->clock.now;
    const EventKey key = clock_reserve(&cluster->clock, RANK_COMPLETION, ends);
    if (has_waited || schedule_has_free_worker(schedule, &cluster->clock))
        schedule_replace_first(schedule, key);
    else
        schedule_push(schedule, cluster->memory, key);
    assert_costly(station->nodes[index].busy + schedule->count <= station->spec->workers);
    if (has_waited)
        schedule_add_wait(schedule, station, &station->nodes[index], start);
}

/* Counts a whole service, which has replied early. */
static inline void count_early_service(Station *station, const Admission *admission, Time start)
{
    const Time now = station->cluster->clock.now;
    station->nodes[admission->node].early_ns += (uint64_t)(admission->ends - start);
    if (station->has_worker_limit && admission->ends > now)
        take_scheduled_worker(station, admission->node, start, admission->ends);
    server_times_count_wait(&station->times, start - now);
    if (station->times_visits)
        server_times_count(&station->times, admission->ends - now);
    if (admission->is_observed)
        station->observer->on_reply(station->observer, admission->node, admission->ends);
}

/* The request arrives at `admission->node`. Unless the state is then ADMISSION_REPLIED, visit_begin
 * must follow before anything else arrives at the station. */
static inline void station_admit(Station *station, const Request *request, Time early_reply_until,
                                 Admission *admission)
{
    const Cluster *cluster = station->cluster;
    const Time now = cluster->clock.now;
    Node *node = &station->nodes[admission->node];
    assert_costly(admission->node < station->node_count);
    node->requests++;
    /* Under contention, each later service depends on how many are under way. */
    early_reply_until = station->has_contention
                            ? NO_EARLY_REPLY
                            : MIN(early_reply_until, cluster->early_reply_until);

    const Time start = station->has_worker_limit
                           ? find_start(station, admission->node, request, early_reply_until)
                           : now;
    if (start == TIME_NEVER || node->outages > 0) {
        admission->state = ADMISSION_NO_WORKER;
        return;
    }
    admission_start(admission, station, request, start);
    if (admission->is_answered && admission->ends <= MAX(early_reply_until, now)) {
        admission->state = ADMISSION_REPLIED;
        count_early_service(station, admission, start);
    } else {
        assert(start == now);
        admission->state = ADMISSION_SERVING;
    }
}
