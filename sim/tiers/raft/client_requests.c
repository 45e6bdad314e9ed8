/* Clients' requests: from the node that takes them to the leader, through its log or its check that
 * it still leads, and back. */
#include "node/visit.h"
#include "tiers/raft/raft.h"

static Server *server_of(const ClientRequest *client_request)
{
    const Raft *raft = client_request->frame.owner;
    return &raft->servers[client_request->frame.node];
}

static bool is_read(const ClientRequest *client_request)
{
    return client_request->frame.request.operation == OPERATION_READ;
}

static void push(ClientRequestList *client_requests, ClientRequest *client_request)
{
    client_request->frame.link = NULL;
    if (client_requests->first)
        client_requests->last->frame.link = &client_request->frame;
    else
        client_requests->first = client_request;
    client_requests->last = client_request;
}

static ClientRequest *pop(ClientRequestList *client_requests)
{
    ClientRequest *client_request = client_requests->first;
    client_requests->first = (ClientRequest *)client_request->frame.link;
    return client_request;
}

static void travel(ClientRequest *client_request, uint32_t to, void (*arrive)(Actor *actor))
{
    Raft *raft = client_request->frame.owner;
    const uint32_t from = client_request->frame.node;
    client_request->frame.node = to;
    client_request->frame.actor.wake = arrive;
    if (!network_send(&raft->frontend.network, raft->hop, from, to, &client_request->frame.actor))
        slab_give(&raft->client_requests, client_request);
}

static void tell_client(Actor *actor)
{
    ClientRequest *client_request = (ClientRequest *)actor;
    Raft *raft = client_request->frame.owner;
    if (client_request->outcome == OUTCOME_OK)
        frontend_answer(&raft->frontend, client_request->frame.parent, client_request->datum);
    else
        frontend_refuse(&raft->frontend, client_request->frame.parent, client_request->outcome);
    slab_give(&raft->client_requests, client_request);
}

/* Through an event even at its own node, as the client may call again in the midst of a step. */
static void finish(ClientRequest *client_request, Outcome outcome)
{
    Raft *raft = client_request->frame.owner;
    Clock *clock = raft->frontend.network.clock;
    client_request->outcome = outcome;
    if (client_request->frame.node != client_request->origin) {
        travel(client_request, client_request->origin, tell_client);
        return;
    }
    client_request->frame.actor.wake = tell_client;
    clock_schedule(clock, raft->at_once, RANK_COMPLETION, clock->now, &client_request->frame.actor);
}

static void serve(ClientRequest *client_request)
{
    const Raft *raft = client_request->frame.owner;
    visit_node(&raft->tier->station, &client_request->frame, client_request->frame.node);
}

static void read_at_leader(Server *leader, ClientRequest *client_request)
{
    if (leader->raft->spec->read_policy == READS_LEASE && leader_is_current(leader) &&
        leader_has_lease(leader)) {
        serve(client_request);
        return;
    }
    client_request->awaits = leader_probe(leader);
    push(&leader->reads, client_request);
    client_requests_advance(leader);
}

static void route(Actor *actor)
{
    ClientRequest *client_request = (ClientRequest *)actor;
    Server *server = server_of(client_request);
    const Raft *raft = server->raft;
    const bool is_local = is_read(client_request) && raft->spec->read_policy == READS_LOCAL;
    if (!tier_node_is_up(raft->tier, server->id))
        finish(client_request, OUTCOME_FAILED);
    else if (is_local || (server->role == ROLE_LEADER && !is_read(client_request)))
        serve(client_request);
    else if (server->role == ROLE_LEADER)
        read_at_leader(server, client_request);
    else if (server->leader != NOBODY)
        travel(client_request, server->leader, route);
    else
        push(&server->held, client_request);
}

/* A leader sends a write to its followers while its own worker stores it. */
void client_request_start_service(ClientRequest *client_request)
{
    Server *server = server_of(client_request);
    Raft *raft = server->raft;
    Request *request = &client_request->frame.request;
    RecordId id = frontend_record(&raft->frontend, client_request->values, request->key);
    if (is_read(client_request)) {
        client_request->datum = id == NO_RECORD ? (Datum){0} : raft_values(raft, id)[server->id];
    } else if (server->role == ROLE_LEADER) {
        dataset_assign_version(raft->tier->dataset, request);
        client_request->datum.version = request->version;
        client_request->progress = WRITE_LOGGED;
        if (id == NO_RECORD)
            id = key_table_add(&raft->frontend.records, request->key, 0);
        client_request->awaits =
            leader_append(server, (LogEntry){.datum = client_request->datum, .values = id});
        push(&server->writes, client_request);
    }
}

static void decide(ClientRequest *write, Outcome outcome)
{
    write->outcome = outcome;
    if (write->progress == WRITE_STORED)
        finish(write, outcome);
    else
        write->progress = WRITE_DECIDED;
}

static void served(Frame *frame, const Reply *reply)
{
    ClientRequest *client_request = (ClientRequest *)frame;
    Server *server = server_of(client_request);
    if (client_request->progress == WRITE_DECIDED) {
        finish(client_request,
               reply->outcome == OUTCOME_OK ? client_request->outcome : reply->outcome);
    } else if (client_request->progress == WRITE_LOGGED) {
        client_request->progress = WRITE_STORED;
        leader_stored(server, client_request->awaits);
        client_requests_advance(server);
    } else if (reply->outcome != OUTCOME_OK || is_read(client_request)) {
        finish(client_request, reply->outcome);
    } else {
        route(&frame->actor); /* the node stopped leading while the write waited */
    }
}

void client_request_begin(Tier *tier, ClientCall *call)
{
    Raft *raft = tier->state;
    ClientRequest *client_request = slab_take(&raft->client_requests);
    frontend_delegate(&raft->frontend, &client_request->frame, call);
    client_request->frame.resume = served;
    client_request->origin = call->frame.node;
    client_request->datum.value = call->op_id;
    client_request->values = call->record;
    client_request->progress = WRITE_UNLOGGED;
    route(&client_request->frame.actor);
}

void client_requests_advance(Server *leader)
{
    while (leader->writes.first && leader->writes.first->awaits <= leader->commit)
        decide(pop(&leader->writes), OUTCOME_OK);
    while (leader->reads.first && leader_is_current(leader) &&
           leader->reads.first->awaits <= leader->majorities[MARK_PROBING].reached)
        serve(pop(&leader->reads));
}

/* A write that fails here is in the log, and the next leader may yet commit it. */
void client_requests_resign(Server *server)
{
    while (server->writes.first)
        decide(pop(&server->writes), OUTCOME_FAILED);
    while (server->reads.first)
        route(&pop(&server->reads)->frame.actor);
}

void client_requests_refuse_held(Server *server)
{
    while (server->held.first)
        finish(pop(&server->held), OUTCOME_FAILED);
}
