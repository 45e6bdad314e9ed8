#include "cluster/visit.h"

#include "cluster/membership.h"
#include "cluster/serving.h"

enum { COLD_QUEUE = 1000 };

static inline void send_reply(Tier *tier, Visit *visit, const Reply *reply)
{
    if (visit->is_timed)
        server_times_end(&tier->times, visit->arrived, reply->outcome, reply->at);
    frame_finish(&tier_cluster(tier)->frames, &visit->frame, reply);
}

static void end_service(Actor *actor)
{
    Visit *visit = (Visit *)actor;
    Tier *tier = visit->frame.owner;
    if (visit->is_answered)
        visit_finish(tier, visit, OUTCOME_OK);
    else
        tier->kind->served(tier, visit);
}

/* Returns how long it will take. */
static inline Time begin_service(Tier *tier, Visit *visit)
{
    visit->is_answered = tier->kind->start && tier->kind->start(tier, visit);
    const Request *request = &visit->frame.request;
    if (request->service_time > 0 &&
        tier_cluster(tier)->origins[request->workload].to == &tier->component)
        return serving_stretch(tier, visit->frame.node, time_of_recorded(request->service_time));
    return serving_take_time(tier, visit->frame.node, request->operation);
}

static inline void take_worker(Node *node, Visit *visit, Time now, Time service)
{
    node->busy++;
    node->busy_ns -= (uint64_t)now;
    visit->stage = STAGE_SERVING;
    visit->started = now;
    visit->ends = time_add(now, service);
    visit->frame.actor.wake = end_service;
}

static inline void serve_for(Tier *tier, Node *node, Visit *visit, Time service)
{
    Clock *clock = &tier_cluster(tier)->clock;
    take_worker(node, visit, clock->now, service);
    if (service == 0)
        end_service(&visit->frame.actor);
    else
        clock_schedule(clock, tier->lane, RANK_COMPLETION, visit->ends, &visit->frame.actor);
}

static inline void serve_at_once(Tier *tier, Node *node, Visit *visit)
{
    server_times_skip_queue(&tier->times);
    const Time service = begin_service(tier, visit);
    Cluster *cluster = tier_cluster(tier);
    const Time end = time_add(cluster->clock.now, service);
    if (!tier->is_unobserved || !visit->is_answered || end > visit->frame.unwatched_until ||
        end >= cluster->horizon) {
        serve_for(tier, node, visit, service);
        return;
    }
    serving_count_whole(node, service);
    send_reply(tier, visit, &(Reply){OUTCOME_OK, visit->frame.request.version, end, true});
}

static inline void enqueue(Tier *tier, Node *node, Visit *visit)
{
    visit->stage = STAGE_WAITING;
    Frame *frame = &visit->frame;
    if (node->waiting > 0 && tier->spec.discipline == DISCIPLINE_LIFO) {
        frame->link = node->first_waiting;
        node->first_waiting = frame;
    } else {
        *(node->waiting > 0 ? &node->last_waiting->link : &node->first_waiting) = frame;
        node->last_waiting = frame;
    }
    node->waiting++;
    node->waiting_ns -= (uint64_t)tier_now(tier);
    node->queue_max = MAX(node->queue_max, node->waiting);
    tier->waiting++;
    tier->queue_max = MAX(tier->queue_max, tier->waiting);
}

static inline Visit *dequeue(Tier *tier, Node *node)
{
    Visit *visit = (Visit *)node->first_waiting;
    node->first_waiting = visit->frame.link;
    node->waiting--;
    if (node->waiting > COLD_QUEUE)
        frame_prefetch(node->first_waiting);
    node->waiting_ns += (uint64_t)tier_now(tier);
    tier->waiting--;
    server_times_leave_queue(&tier->times, visit->arrived, OUTCOME_OK, tier_now(tier));
    visit->stage = STAGE_RELEASED;
    return visit;
}

/* The node has failed the request, even if the caller then gets an answer from the tier behind. */
static void refuse(Tier *tier, Visit *visit)
{
    if (visit->is_timed)
        server_times_end(&tier->times, visit->arrived, OUTCOME_FAILED, tier_now(tier));
    visit->is_timed = false;
    if (tier->kind->refused)
        tier->kind->refused(tier, visit);
    else
        visit_finish(tier, visit, OUTCOME_FAILED);
}

static inline void enter_node(Tier *tier, Frame *parent, uint32_t index, bool is_directed)
{
    Visit *visit = frame_spawn(&tier_cluster(tier)->frames, tier, parent);
    visit->frame.node = index;
    visit->arrived = tier_now(tier);
    visit->note = 0;
    visit->stage = STAGE_RELEASED;
    visit->is_directed = is_directed;
    /* A replicated tier's visits are messages between its nodes. It times its clients' calls
     * itself. */
    visit->is_timed = !tier->kind->enters_anywhere;
    if (visit->is_timed)
        server_times_begin(&tier->times);

    Node *node = &tier->nodes[index];
    node->requests++;
    if (node->outages == 0 && node->busy < tier->spec.workers) {
        serve_at_once(tier, node, visit);
        return;
    }
    node->unstarted++;
    if (node->outages > 0)
        refuse(tier, visit);
    else if (node->waiting < tier->spec.queue)
        enqueue(tier, node, visit);
    else
        visit_finish(tier, visit, OUTCOME_REJECTED);
}

void visit_enter_node(Tier *tier, Frame *parent, uint32_t node)
{
    enter_node(tier, parent, node, true);
}

__attribute__((flatten)) void visit_enter(Layer *entrance, Frame *parent)
{
    Tier *tier = tier_of_entrance(entrance);
    const uint32_t node = serving_route(tier, &parent->request);
    if (tier->outgoing)
        membership_compare(tier, parent->request.key, node);
    enter_node(tier, parent, node, false);
}

uint32_t visit_entry_node(Tier *tier, const Request *request)
{
    const Origin *origin = &tier_cluster(tier)->origins[request->workload];
    const Layout *layout = &tier->placement->layout;
    if (origin->to == &tier->component && origin->via_count > 0)
        return origin->via[random_below(&tier->placement_random, origin->via_count)];
    return layout->members[random_below(&tier->placement_random, layout->member_count)].node;
}

/* Even an instant service gets an event here, or a long queue would nest as many calls. */
void visits_dispatch(Tier *tier, uint32_t node)
{
    Clock *clock = &tier_cluster(tier)->clock;
    Node *state = &tier->nodes[node];
    while (state->waiting > 0 && state->busy < tier->spec.workers) {
        Visit *visit = dequeue(tier, state);
        if (tier->spec.drop_expired && !frame_is_wanted(&visit->frame)) {
            visit_finish(tier, visit, OUTCOME_TIMED_OUT);
            continue;
        }
        state->unstarted--;
        take_worker(state, visit, clock->now, begin_service(tier, visit));
        clock_schedule(clock, tier->lane, RANK_COMPLETION, visit->ends, &visit->frame.actor);
    }
}

void visit_release(Tier *tier, Visit *visit)
{
    if (visit->stage != STAGE_SERVING)
        return;
    Node *node = &tier->nodes[visit->frame.node];
    visit->stage = STAGE_RELEASED;
    node->busy--;
    node->busy_ns += (uint64_t)tier_now(tier);
    const uint64_t served_ns = (uint64_t)(tier_now(tier) - visit->started);
    node->served_ns += served_ns;
    if (tier_cluster(tier)->may_abandon && !frame_is_wanted(&visit->frame))
        node->wasted_ns += served_ns;
    if (node->waiting > 0)
        visits_dispatch(tier, visit->frame.node);
}

void visit_finish(Tier *tier, Visit *visit, Outcome outcome)
{
    visit_release(tier, visit);
    send_reply(tier, visit,
               &(Reply){outcome, visit->frame.request.version, tier_now(tier),
                        tier_node_is_up(tier, visit->frame.node)});
}

void visit_finish_with_data(Tier *tier, Visit *visit)
{
    Request *request = &visit->frame.request;
    if (request->operation == OPERATION_READ)
        request->version = dataset_read(tier->dataset, request->key);
    else
        dataset_write(tier->dataset, request, tier_now(tier));
    visit_finish(tier, visit, OUTCOME_OK);
}

void visit_relay(Frame *frame, const Reply *reply)
{
    frame->request.version = reply->version;
    visit_finish(frame->owner, (Visit *)frame, reply->outcome);
}

void visit_pass_reply(Frame *frame, const Reply *reply)
{
    send_reply(frame->owner, (Visit *)frame, reply);
}

typedef struct Place {
    const Tier *tier;
    NodeRange nodes;
} Place;

static bool is_held_at(const Frame *frame, const void *context)
{
    const Place *place = context;
    return frame->owner == place->tier && range_has(place->nodes, frame->node) &&
           ((const Visit *)frame)->stage != STAGE_RELEASED;
}

void visits_abort(Tier *tier, NodeRange nodes)
{
    Cluster *cluster = tier_cluster(tier);
    cluster->may_abandon = true;
    size_t count = 0;
    Handle *held = frame_pool_find(&cluster->frames, is_held_at, &(Place){tier, nodes}, &count);
    for (uint32_t i = nodes.first; range_has(nodes, i); i++)
        while (tier->nodes[i].waiting > 0)
            dequeue(tier, &tier->nodes[i]);
    for (size_t i = 0; i < count; i++) {
        Visit *visit = (Visit *)handle_frame(held[i]);
        if (!visit)
            continue;
        frame_renew(&cluster->frames, &visit->frame);
        visit_release(tier, visit);
        refuse(tier, visit);
    }
    memory_free(cluster->memory, held);
}

void visits_stretch(Tier *tier, NodeRange nodes, Time since, double factor)
{
    Cluster *cluster = tier_cluster(tier);
    const Time now = cluster->clock.now;
    size_t count = 0;
    Handle *held = frame_pool_find(&cluster->frames, is_held_at, &(Place){tier, nodes}, &count);
    for (size_t i = 0; i < count; i++) {
        Visit *visit = (Visit *)held[i].frame;
        if (visit->stage != STAGE_SERVING || visit->started < since || visit->ends <= now)
            continue;
        visit->ends = time_add(now, time_round((double)(visit->ends - now) * factor));
        frame_renew(&cluster->frames, &visit->frame);
        clock_schedule(&cluster->clock, NULL, RANK_COMPLETION, visit->ends, &visit->frame.actor);
    }
    memory_free(cluster->memory, held);
}

static void count_unfinished(Frame *frame, void *context)
{
    Tier *tier = context;
    if (frame->owner != tier)
        return;
    const Visit *visit = (const Visit *)frame;
    if (visit->stage == STAGE_WAITING)
        server_times_leave_queue(&tier->times, visit->arrived, OUTCOME_UNFINISHED, tier_now(tier));
    if (visit->is_timed)
        server_times_end(&tier->times, visit->arrived, OUTCOME_UNFINISHED, tier_now(tier));
}

void visits_close(Tier *tier)
{
    if (!server_times_are_settled(&tier->times) || tier->waiting > 0)
        frame_pool_for_each(&tier_cluster(tier)->frames, count_unfinished, tier);
}
