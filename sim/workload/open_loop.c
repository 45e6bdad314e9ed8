#include "workload/open_loop.h"

#include "cluster/shortcut.h"
#include "workload/client.h"

__attribute__((flatten)) static void depart(Frame *frame, const Reply *reply)
{
    Workload *workload = frame->owner;
    client_record(workload, (Client *)frame, reply);
    frame_end(&workload->component.cluster->frames, frame);
}

static void read_back(Actor *actor)
{
    Frame *frame = (Frame *)actor;
    Workload *workload = frame->owner;
    Cluster *cluster = workload->component.cluster;
    if (cluster->clock.now >= cluster->timeline->duration) {
        frame_end(&cluster->frames, frame);
        return;
    }
    frame->resume = depart;
    frame->request.operation = OPERATION_READ;
    frame->request.version = 0;
    client_send(workload, (Client *)frame);
}

static void await_read_back(Frame *frame, const Reply *reply)
{
    Workload *workload = frame->owner;
    if (reply->outcome != OUTCOME_OK) {
        depart(frame, reply);
        return;
    }
    client_record(workload, (Client *)frame, reply);
    const Time pause = delay_draw(&workload->spec.read_after_write, &workload->pause_random);
    frame->actor.wake = read_back;
    clock_schedule(&workload->component.cluster->clock, workload->pause_lane, RANK_ARRIVAL,
                   time_add(reply->at, pause), &frame->actor);
}

/* Only the acknowledgement of a write changes anything beyond the ledger. */
static inline void send(Workload *workload, const Request *request)
{
    Client *client = frame_begin(&workload->component.cluster->frames, workload);
    Frame *frame = &client->frame;
    frame->resume = workload->first_resume;
    frame->request = *request;
    frame->unwatched_until = request->operation == OPERATION_READ ? TIME_NEVER : WATCHED;
    client_send(workload, client);
}

__attribute__((noinline)) static void judge_read(Workload *workload, uint64_t key, Version version)
{
    const Dataset *dataset = workload->tier->dataset;
    if (version < dataset_acknowledged(dataset, key))
        request_stats_count_stale(
            workload->request_stats.bucket,
            staleness_age(&dataset->staleness, key, version, tier_now(workload->tier)));
}

/* Counts a read that a shortcut has answered, and sends any other request. */
static inline void count_or_send(Workload *workload, const Request *request, Time latency,
                                 Version version)
{
    if (latency == NOT_ANSWERED) {
        send(workload, request);
        return;
    }
    request_stats_count_read(&workload->request_stats, latency);
    if (workload->tier->dataset->tracks_versions)
        judge_read(workload, request->key, version);
}

static inline void arrive(Workload *workload)
{
    const Request *request = traffic_next(&workload->traffic);
    Version version = 0;
    const Time latency = request->operation == OPERATION_READ
                             ? shortcut_take(workload->tier, request, workload->patience, &version)
                             : NOT_ANSWERED;
    count_or_send(workload, request, latency, version);
}

/* As `arrive`, for as many as are ready, with what they have in common worked out once. It leaves
 * the last arrival's time as `next`. False if the tier is not steady enough for that. */
static inline bool arrive_in_a_row(Workload *workload, Time until)
{
    Tier *tier = workload->tier;
    Cluster *cluster = tier_cluster(tier);
    Arrivals *arrivals = &workload->arrivals;
    const Request *request = workload->traffic.next;
    const Request *end =
        request + MIN((size_t)(workload->traffic.ready - request), 1 + arrivals_left(arrivals));
    const Foresight *foresight = tier->foresights[workload->spec.index];
    const Time service = tier->steady_time;
    until = MIN(until, cluster->horizon - service);
    if (request == end || foresight->owner_count == 0 || arrivals->next >= until)
        return false;

    const Time patience = workload->patience - service;
    const Time *time = &arrivals->times[arrivals->used];
    for (Time now = arrivals->next;; now = *time++) {
        const Spot spot = {foresight->owners[request->turn], foresight->guesses[request->turn]};
        clock_run_through(&cluster->clock, now);
        Version version = 0;
        const Time latency = request->operation == OPERATION_READ
                                 ? shortcut_serve(tier, request, spot, service, patience, &version)
                                 : NOT_ANSWERED;
        count_or_send(workload, request, latency, version);
        if (++request == end || *time >= until)
            break;
    }
    const size_t count = (size_t)(request - workload->traffic.next);
    workload->traffic.next += count;
    arrivals_skip(arrivals, count - 1);
    return true;
}

__attribute__((noinline)) static void plan_arrivals(Workload *workload)
{
    if (workload->replay)
        replay_plan(workload->replay, &workload->arrivals);
    else
        arrivals_plan(&workload->arrivals);
}

/* A burst is an event, and takes requests from the batch at any point. */
__attribute__((flatten)) void open_loop_run(Workload *workload, Time until)
{
    Arrivals *arrivals = &workload->arrivals;
    const bool is_steady = shortcuts_are_steady(workload->tier, workload->patience) &&
                           workload->spec.arrivals.bursts.size == 0;
    do {
        if (!is_steady || !arrive_in_a_row(workload, until)) {
            clock_run_through(&workload->component.cluster->clock, arrivals->next);
            arrive(workload);
        }
        if (!arrivals_advance(arrivals))
            plan_arrivals(workload);
    } while (arrivals->next < until);
}

static void schedule_burst(Workload *workload, Time at)
{
    Cluster *cluster = workload->component.cluster;
    if (at < cluster->timeline->duration)
        clock_schedule(&cluster->clock, NULL, RANK_ARRIVAL, at, &workload->bursts.actor);
}

static void burst(Actor *actor)
{
    Workload *workload = ((BurstTimer *)actor)->workload;
    const Bursts *bursts = &workload->spec.arrivals.bursts;
    for (uint64_t i = 0; i < bursts->size; i++)
        arrive(workload);
    schedule_burst(workload, time_add(workload->component.cluster->clock.now, bursts->every));
}

void open_loop_start(Workload *workload)
{
    const WorkloadSpec *spec = &workload->spec;
    Cluster *cluster = workload->component.cluster;
    arrivals_open(&workload->arrivals, cluster->memory, spec, workload->component.seed,
                  cluster->timeline->duration);
    if (spec->trace.file) {
        workload->replay = replay_open(&workload->traffic, &workload->component);
        plan_arrivals(workload);
    }
    workload->first_resume = spec->read_after_write.kind != DELAY_UNSET ? await_read_back : depart;
    workload->bursts = (BurstTimer){{.wake = burst}, workload};
    if (spec->arrivals.bursts.size > 0)
        schedule_burst(workload, spec->arrivals.bursts.at);
}
