/* Clients' requests: from the node that takes them to the leader, through its log or its check that
 * it still leads, and back. */
#include "cluster/visit.h"
#include "tiers/raft/raft.h"

static Server *server_of(const Errand *errand)
{
    const Raft *raft = errand->frame.owner;
    return &raft->servers[errand->frame.node];
}

static bool is_read(const Errand *errand)
{
    return errand->frame.request.operation == OPERATION_READ;
}

static void push(Errands *errands, Errand *errand)
{
    errand->frame.link = NULL;
    if (errands->first)
        errands->last->frame.link = &errand->frame;
    else
        errands->first = errand;
    errands->last = errand;
}

static Errand *pop(Errands *errands)
{
    Errand *errand = errands->first;
    errands->first = (Errand *)errand->frame.link;
    return errand;
}

static void travel(Errand *errand, uint32_t to, void (*arrive)(Actor *actor))
{
    Raft *raft = errand->frame.owner;
    const uint32_t from = errand->frame.node;
    errand->frame.node = to;
    errand->frame.actor.wake = arrive;
    if (!network_send(&raft->front.network, raft->hop, from, to, &errand->frame.actor))
        slab_give(&raft->errands, errand);
}

static void tell_client(Actor *actor)
{
    Errand *errand = (Errand *)actor;
    Raft *raft = errand->frame.owner;
    if (errand->outcome == OUTCOME_OK)
        front_answer(&raft->front, errand->frame.parent, errand->datum);
    else
        front_refuse(&raft->front, errand->frame.parent, errand->outcome);
    slab_give(&raft->errands, errand);
}

/* Through an event even at its own node, as the client may call again in the midst of a step. */
static void finish(Errand *errand, Outcome outcome)
{
    Raft *raft = errand->frame.owner;
    Clock *clock = raft->front.network.clock;
    errand->outcome = outcome;
    if (errand->frame.node != errand->origin) {
        travel(errand, errand->origin, tell_client);
        return;
    }
    errand->frame.actor.wake = tell_client;
    clock_schedule(clock, raft->at_once, RANK_COMPLETION, clock->now, &errand->frame.actor);
}

static void serve(Errand *errand)
{
    const Raft *raft = errand->frame.owner;
    visit_enter_node(raft->tier, &errand->frame, errand->frame.node);
}

static void read_at_leader(Server *leader, Errand *errand)
{
    if (leader->raft->spec->read_policy == READS_LEASE && leader_is_current(leader) &&
        leader_has_lease(leader)) {
        serve(errand);
        return;
    }
    errand->awaits = leader_probe(leader);
    push(&leader->reads, errand);
    errands_advance(leader);
}

static void route(Actor *actor)
{
    Errand *errand = (Errand *)actor;
    Server *server = server_of(errand);
    const Raft *raft = server->raft;
    const bool is_local = is_read(errand) && raft->spec->read_policy == READS_LOCAL;
    if (!tier_node_is_up(raft->tier, server->id))
        finish(errand, OUTCOME_FAILED);
    else if (is_local || (server->role == ROLE_LEADER && !is_read(errand)))
        serve(errand);
    else if (server->role == ROLE_LEADER)
        read_at_leader(server, errand);
    else if (server->leader != NOBODY)
        travel(errand, server->leader, route);
    else
        push(&server->held, errand);
}

/* A leader sends a write to its followers while its own worker stores it. */
void errand_start_service(Errand *errand)
{
    Server *server = server_of(errand);
    Raft *raft = server->raft;
    Request *request = &errand->frame.request;
    RecordId id = front_record(&raft->front, errand->values, request->key);
    if (is_read(errand)) {
        errand->datum = id == NO_RECORD ? (Datum){0} : raft_values(raft, id)[server->id];
    } else if (server->role == ROLE_LEADER) {
        dataset_assign_version(raft->tier->dataset, request);
        errand->datum.version = request->version;
        errand->progress = WRITE_LOGGED;
        if (id == NO_RECORD)
            id = key_table_add(&raft->front.records, request->key, 0);
        errand->awaits = leader_append(server, (LogEntry){.datum = errand->datum, .values = id});
        push(&server->writes, errand);
    }
}

static void decide(Errand *write, Outcome outcome)
{
    write->outcome = outcome;
    if (write->progress == WRITE_STORED)
        finish(write, outcome);
    else
        write->progress = WRITE_DECIDED;
}

static void served(Frame *frame, const Reply *reply)
{
    Errand *errand = (Errand *)frame;
    Server *server = server_of(errand);
    if (errand->progress == WRITE_DECIDED) {
        finish(errand, reply->outcome == OUTCOME_OK ? errand->outcome : reply->outcome);
    } else if (errand->progress == WRITE_LOGGED) {
        errand->progress = WRITE_STORED;
        leader_stored(server, errand->awaits);
        errands_advance(server);
    } else if (reply->outcome != OUTCOME_OK || is_read(errand)) {
        finish(errand, reply->outcome);
    } else {
        route(&frame->actor); /* the node stopped leading while the write waited */
    }
}

void errand_begin(Tier *tier, Call *call)
{
    Raft *raft = tier->state;
    Errand *errand = slab_take(&raft->errands);
    front_delegate(&raft->front, &errand->frame, call);
    errand->frame.resume = served;
    errand->origin = call->frame.node;
    errand->datum.value = call->ticket;
    errand->values = call->record;
    errand->progress = WRITE_UNLOGGED;
    route(&errand->frame.actor);
}

void errands_advance(Server *leader)
{
    while (leader->writes.first && leader->writes.first->awaits <= leader->commit)
        decide(pop(&leader->writes), OUTCOME_OK);
    while (leader->reads.first && leader_is_current(leader) &&
           leader->reads.first->awaits <= leader->majorities[MARK_PROBING].reached)
        serve(pop(&leader->reads));
}

/* A write that fails here is in the log, and the next leader may yet commit it. */
void errands_resign(Server *server)
{
    while (server->writes.first)
        decide(pop(&server->writes), OUTCOME_FAILED);
    while (server->reads.first)
        route(&pop(&server->reads)->frame.actor);
}

void errands_refuse_held(Server *server)
{
    while (server->held.first)
        finish(pop(&server->held), OUTCOME_FAILED);
}
