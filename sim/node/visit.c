#include "node/visit.h"

#include <stdlib.h>

static inline Time now_at(const Station *station)
{
    return station->cluster->clock.now;
}

__attribute__((always_inline)) static inline void send_reply(Station *station, Visit *visit,
                                                             const Reply *reply)
{
    assert_costly(visit->stage == VISIT_RELEASED);
    if (visit->is_timed)
        server_times_end(&station->times, visit->arrived, reply->outcome, reply->at);
    if (station->observer && visit->is_routed)
        station->observer->on_reply(station->observer, visit->frame.node, reply->at);
    frame_finish(&station->cluster->frames, &visit->frame, reply);
}

static void end_service(Actor *actor)
{
    Visit *visit = (Visit *)actor;
    const Station *station = visit_station(visit);
    assert_costly(visit->stage == VISIT_SERVING && visit->ends == now_at(station));
    if (visit->is_answered)
        visit_finish(visit, OUTCOME_OK);
    else
        station->rules.served(station->tier, visit);
}

static inline void take_worker(Station *station, Visit *visit, const Admission *admission)
{
    Node *node = &station->nodes[admission->node];
    assert(node->busy < station->spec->workers);
    node->busy++;
    node->busy_ns -= (uint64_t)now_at(station);
    visit->frame.actor.wake = end_service;
    visit->started = now_at(station);
    visit->ends = time_add(visit->started, admission->time);
    visit->note = admission->note;
    visit->stage = VISIT_SERVING;
    visit->is_answered = admission->state == ADMISSION_ANSWERED;
    if (visit->is_answered)
        visit->frame.request.version = admission->version;
}

static inline void schedule_end(Station *station, Visit *visit)
{
    clock_schedule(&station->cluster->clock, station->delay_queue, RANK_COMPLETION, visit->ends,
                   &visit->frame.actor);
}

static inline void enqueue(Station *station, Visit *visit)
{
    Frame *frame = &visit->frame;
    Node *node = &station->nodes[frame->node];
    WorkerSchedule *schedule = &station->schedules[frame->node];
    if (schedule->count > 0)
        schedule_hand_to_clock(schedule, node);
    assert(node->busy >= station->spec->workers);

    visit->stage = VISIT_WAITING;
    if (node->waiting == 0) {
        node->first_waiting = node->last_waiting = frame;
    } else if (station->spec->discipline == DISCIPLINE_LIFO) {
        frame->link = node->first_waiting;
        node->first_waiting = frame;
    } else {
        node->last_waiting->link = frame;
        node->last_waiting = frame;
    }
    node->waiting++;
    node->waiting_ns -= (uint64_t)now_at(station);
    station->waiting++;
    schedule_note_queue(schedule, station, node, now_at(station));
}

static inline Visit *dequeue(Station *station, Node *node)
{
    /* Frames that have waited behind so many others have left the processor's caches. */
    enum { COLD_QUEUE = 1000 };
    Visit *visit = (Visit *)node->first_waiting;
    assert(node->waiting > 0 && visit->stage == VISIT_WAITING);
    node->first_waiting = visit->frame.link;
    node->waiting--;
    if (node->waiting > COLD_QUEUE)
        frame_prefetch(node->first_waiting);
    node->waiting_ns += (uint64_t)now_at(station);
    station->waiting--;
    server_times_leave_queue(&station->times, visit->arrived, OUTCOME_OK, now_at(station));
    visit->stage = VISIT_RELEASED;
    return visit;
}

/* The node has failed the request, even if the caller then gets an answer from the tier behind. */
static void refuse(Station *station, Visit *visit)
{
    if (visit->is_timed)
        server_times_end(&station->times, visit->arrived, OUTCOME_FAILED, now_at(station));
    visit->is_timed = false;
    if (station->rules.refused)
        station->rules.refused(station->tier, visit);
    else
        visit_finish(visit, OUTCOME_FAILED);
}

static bool is_queue_full(const Station *station, uint32_t index)
{
    const uint64_t waiting = station->nodes[index].waiting;
    const uint64_t room = station->spec->queue - MIN(waiting, station->spec->queue);
    return schedule_has_waiting(&station->schedules[index], room, now_at(station));
}

static void go_without_worker(Station *station, Visit *visit)
{
    Node *node = &station->nodes[visit->frame.node];
    node->unstarted++;
    visit->note = 0;
    visit->stage = VISIT_RELEASED;
    if (node->outages > 0)
        refuse(station, visit);
    else if (is_queue_full(station, visit->frame.node))
        visit_finish(visit, OUTCOME_REJECTED);
    else
        enqueue(station, visit);
}

void visit_begin(Station *station, Frame *caller, const Admission *admission, bool is_routed)
{
    assert_costly(admission->state != ADMISSION_REPLIED);
    Visit *visit = frame_spawn(&station->cluster->frames, station, caller);
    visit->frame.node = admission->node;
    visit->arrived = now_at(station);
    visit->is_routed = is_routed;
    visit->is_timed = station->times_visits;
    if (visit->is_timed)
        server_times_begin(&station->times);
    if (admission->state == ADMISSION_NO_WORKER) {
        go_without_worker(station, visit);
        return;
    }

    server_times_count_wait(&station->times, 0);
    take_worker(station, visit, admission);
    if (visit->ends == visit->started)
        end_service(&visit->frame.actor);
    else
        schedule_end(station, visit);
}

void visit_node(Station *station, Frame *caller, uint32_t node)
{
    assert(node < station->node_count);
    const Admission admission = station_admit(station, caller, &caller->request, node,
                                              caller->early_reply_until - now_at(station));
    visit_begin_or_reply(station, caller, &admission, false);
}

/* Starts as many waiting visits as the node has free workers for. Even an instant service gets an
 * event here, or a long queue would nest as many calls. */
static void dispatch(Station *station, uint32_t index)
{
    Node *node = &station->nodes[index];
    while (node->waiting > 0 && node->busy < station->spec->workers) {
        assert(station->schedules[index].count == 0);
        Visit *visit = dequeue(station, node);
        if (station->spec->drop_expired && !frame_is_wanted(&visit->frame)) {
            visit_finish(visit, OUTCOME_TIMED_OUT);
            continue;
        }
        node->unstarted--;
        const Admission admission = station_start_service(
            station, handle_frame(visit->frame.parent), &visit->frame.request, index);
        take_worker(station, visit, &admission);
        schedule_end(station, visit);
    }
}

static inline void free_worker(Station *station, uint32_t index)
{
    Node *node = &station->nodes[index];
    assert(node->busy > 0);
    node->busy--;
    if (node->waiting > 0)
        dispatch(station, index);
}

/* The service replied early, and its time has been counted already. */
static void release_scheduled_worker(Actor *actor)
{
    const WorkerSchedule *schedule = CONTAINER_OF(actor, WorkerSchedule, release);
    free_worker(schedule->station, (uint32_t)(schedule - schedule->station->schedules));
}

static inline void release(Station *station, Visit *visit)
{
    assert_costly(visit->stage != VISIT_WAITING);
    if (visit->stage != VISIT_SERVING)
        return;
    visit->stage = VISIT_RELEASED;
    Node *node = &station->nodes[visit->frame.node];
    const uint64_t served_ns = (uint64_t)(now_at(station) - visit->started);
    node->busy_ns += (uint64_t)now_at(station);
    node->served_ns += served_ns;
    if (cluster_has_abandoned(station->cluster, &visit->frame))
        node->wasted_ns += served_ns;
    free_worker(station, visit->frame.node);
}

void visit_release(Visit *visit)
{
    release(visit_station(visit), visit);
}

void visit_finish(Visit *visit, Outcome outcome)
{
    Station *station = visit_station(visit);
    release(station, visit);
    const Reply reply = {outcome, station_node_is_up(station, visit->frame.node),
                         visit->frame.request.version, now_at(station)};
    send_reply(station, visit, &reply);
}

void visit_relay(Frame *frame, const Reply *reply)
{
    assert_costly(reply->at == now_at(frame->owner));
    frame->request.version = reply->version;
    visit_finish((Visit *)frame, reply->outcome);
}

/* The worker is in use until the early reply is due. It needs an event if a request waits for it,
 * and also if it is over a limit that has just been lowered, as it will then free no place. */
static inline void release_early(Station *station, Visit *visit, Time at)
{
    Node *node = &station->nodes[visit->frame.node];
    assert(visit->stage == VISIT_SERVING && at <= station->early_reply_until);
    visit->stage = VISIT_RELEASED;
    node->busy--;
    node->busy_ns += (uint64_t)at;
    node->served_ns += (uint64_t)(at - visit->started);
    if (!station->has_worker_limit)
        return;
    WorkerSchedule *schedule = &station->schedules[visit->frame.node];
    schedule_add(schedule, &station->cluster->clock, at);
    if (node->waiting > 0 || node->busy + schedule->count > station->spec->workers)
        schedule_hand_to_clock(schedule, node);
}

static void relay_holding_worker(Frame *frame, const Reply *reply)
{
    Station *station = frame->owner;
    if (reply->at == now_at(station)) {
        visit_relay(frame, reply);
        return;
    }
    assert(reply->outcome == OUTCOME_OK);
    release_early(station, (Visit *)frame, reply->at);
    send_reply(station, (Visit *)frame, reply);
}

/* Work that is wanted now stays so until `early_reply_until`. Work that is not gets no early reply,
 * which would not be counted as wasted. */
void visit_await_last_reply(Visit *visit)
{
    const Station *station = visit_station(visit);
    Frame *frame = &visit->frame;
    frame->resume = relay_holding_worker;
    frame->early_reply_until = cluster_has_abandoned(station->cluster, frame)
                                   ? NO_EARLY_REPLY
                                   : MIN(frame->early_reply_until, station->early_reply_until);
}

void visit_pass_reply(Frame *frame, const Reply *reply)
{
    send_reply(frame->owner, (Visit *)frame, reply);
}

void visits_reconfigure(Station *station)
{
    /* A station that has never had a worker limit has no queues. */
    if (!station->has_worker_limit && !station->schedules)
        return;
    schedules_reset(station, release_scheduled_worker);
    for (uint32_t node = 0; node < station->node_count; node++)
        dispatch(station, node);
}

void visits_allow_computed_waits(Station *station)
{
    /* Counting the whole station's queue looks at every node. */
    enum { MAX_NODES = 32 };
    const StationSpec *spec = station->spec;
    /* Nodes share one stream of service times, and take from it as each service starts. Computed
     * waits would take from it in the order of arrival, which is the same only at one node. */
    const bool keeps_order_of_draws =
        station->node_count == 1 || spec->service_time.kind <= DELAY_CONSTANT;
    station->computes_waits = spec->discipline == DISCIPLINE_FIFO && keeps_order_of_draws &&
                              station->node_count <= MAX_NODES;
    visits_reconfigure(station);
}

typedef struct StationNodes {
    const Station *station;
    NodeRange nodes;
} StationNodes;

static bool is_held_at(const Frame *frame, const void *context)
{
    const StationNodes *place = context;
    return frame->owner == place->station && range_has(place->nodes, frame->node) &&
           ((const Visit *)frame)->stage != VISIT_RELEASED;
}

static int by_arrival(const void *a, const void *b)
{
    const Time first = ((const Visit *)((const Handle *)a)->frame)->arrived;
    const Time second = ((const Visit *)((const Handle *)b)->frame)->arrived;
    if (first != second)
        return first < second ? -1 : 1;
    return ((const Handle *)a)->serial < ((const Handle *)b)->serial ? -1 : 1;
}

/* The visits that wait at these nodes or hold one of their workers, in the order of arrival. */
static Handle *find_held(Station *station, NodeRange nodes, size_t *count)
{
    Handle *held = frame_pool_find(&station->cluster->frames, is_held_at,
                                   &(StationNodes){station, nodes}, count);
    qsort(held, *count, sizeof *held, by_arrival);
    return held;
}

void visits_abort(Station *station, NodeRange nodes)
{
    Cluster *cluster = station->cluster;
    cluster->may_abandon = true;
    size_t count = 0;
    Handle *held = find_held(station, nodes, &count);
    for (uint32_t i = nodes.first; range_has(nodes, i); i++)
        while (station->nodes[i].waiting > 0)
            dequeue(station, &station->nodes[i]);
    for (size_t i = 0; i < count; i++) {
        Visit *visit = (Visit *)handle_frame(held[i]);
        if (!visit)
            continue;
        frame_renew(&cluster->frames, &visit->frame);
        release(station, visit);
        refuse(station, visit);
    }
    memory_free(cluster->memory, held);
}

void visits_stretch(Station *station, NodeRange nodes, Time since, double factor)
{
    Cluster *cluster = station->cluster;
    const Time now = cluster->clock.now;
    size_t count = 0;
    Handle *held = find_held(station, nodes, &count);
    for (size_t i = 0; i < count; i++) {
        Visit *visit = (Visit *)held[i].frame;
        if (visit->stage != VISIT_SERVING || visit->started < since || visit->ends <= now)
            continue;
        visit->ends = time_add(now, time_round((double)(visit->ends - now) * factor));
        frame_renew(&cluster->frames, &visit->frame);
        schedule_end(station, visit);
    }
    memory_free(cluster->memory, held);
}

static void count_unfinished(Frame *frame, void *context)
{
    Station *station = context;
    if (frame->owner != station)
        return;
    const Visit *visit = (const Visit *)frame;
    if (visit->stage == VISIT_WAITING)
        server_times_leave_queue(&station->times, visit->arrived, OUTCOME_UNFINISHED,
                                 now_at(station));
    if (visit->is_timed)
        server_times_end(&station->times, visit->arrived, OUTCOME_UNFINISHED, now_at(station));
}

void visits_close(Station *station)
{
    if (!server_times_are_settled(&station->times) || station->waiting > 0)
        frame_pool_for_each(&station->cluster->frames, count_unfinished, station);
}
