/* Who leads: timers, votes and changes of role. */
#include "tiers/raft/raft.h"

static void take_role(Server *server, Role role, uint64_t term, uint32_t leader)
{
    Raft *raft = server->raft;
    if (server->role == ROLE_LEADER)
        observer_see_resignation(&raft->observer, server->id);
    if (term > server->term)
        server->voted_for = NOBODY;
    server->term = term;
    server->role = role;
    server->leader = leader;
    server->elapsed_ticks = 0;
    server->timeout_ticks =
        raft->election_ticks + random_below(&raft->random, raft->election_ticks);
    server->voices = 0;
    for (uint32_t i = 0; role != ROLE_FOLLOWER && i < raft->count; i++)
        server->peers[i] = (Peer){0};
}

void become_follower(Server *server, uint64_t term, uint32_t leader)
{
    take_role(server, ROLE_FOLLOWER, term, leader);
    client_requests_resign(server);
}

void become_leader(Server *server)
{
    take_role(server, ROLE_LEADER, server->term, server->id);
    observer_see_leader(&server->raft->observer, server->id, server->term);
    leader_open_term(server);
}

void follow(Server *server, uint64_t term, uint32_t leader)
{
    if (term != server->term || leader != server->leader)
        become_follower(server, term, leader);
    server->elapsed_ticks = 0;
    server->loyal_ticks = server->raft->election_ticks;
}

static bool hears_majority(const Server *server)
{
    return server->voices + 1 >= server->raft->majority;
}

static void count_votes(Server *server);

static void campaign(Server *server, bool is_trial)
{
    Raft *raft = server->raft;
    const Message request = {.kind = is_trial ? MESSAGE_PRE_VOTE : MESSAGE_VOTE,
                             .term = server->term + 1,
                             .index = log_last(server),
                             .index_term = log_at(server, log_last(server))->term};
    if (is_trial) {
        take_role(server, ROLE_PRE_CANDIDATE, server->term, NOBODY);
    } else {
        take_role(server, ROLE_CANDIDATE, request.term, NOBODY);
        server->voted_for = server->id;
        observer_see_election(&raft->observer);
    }
    for (uint32_t i = 0; i < raft->count; i++)
        if (i != server->id)
            message_send(server, i, request);
    count_votes(server);
}

static void count_votes(Server *server)
{
    if (!hears_majority(server))
        return;
    if (server->role == ROLE_PRE_CANDIDATE)
        campaign(server, false);
    else
        become_leader(server);
}

static void check_quorum(Server *leader)
{
    if (!hears_majority(leader)) {
        become_follower(leader, leader->term, NOBODY);
        return;
    }
    leader->elapsed_ticks = 0;
    leader->voices = 0;
    for (uint32_t i = 0; i < leader->raft->count; i++)
        leader->peers[i].has_spoken = false;
}

void election_tick(Server *server)
{
    const Raft *raft = server->raft;
    server->elapsed_ticks++;
    server->loyal_ticks -= server->loyal_ticks > 0;
    if (server->role == ROLE_LEADER && server->elapsed_ticks >= raft->election_ticks)
        check_quorum(server);
    else if (server->role != ROLE_LEADER && server->elapsed_ticks >= server->timeout_ticks)
        campaign(server, raft->spec->pre_vote);
}

static bool is_up_to_date(const Server *voter, const Message *request)
{
    const uint64_t last_term = log_at(voter, log_last(voter))->term;
    return request->index_term > last_term ||
           (request->index_term == last_term && request->index >= log_last(voter));
}

void election_on_request(Server *server, const Message *request)
{
    /* This keeps a node that was cut off from deposing a leader, and makes a lease safe. */
    const bool is_loyal = server->role == ROLE_LEADER || server->loyal_ticks > 0;
    if (is_loyal && server->raft->spec->sticky_leader && request->term > server->term)
        return;
    Message reply = {.kind = MESSAGE_VOTE_REPLY};
    if (request->kind == MESSAGE_PRE_VOTE) {
        reply.kind = MESSAGE_PRE_VOTE_REPLY;
        reply.is_yes = request->term > server->term && is_up_to_date(server, request);
    } else {
        if (request->term > server->term)
            become_follower(server, request->term, NOBODY);
        const bool is_free = server->voted_for == NOBODY && server->leader == NOBODY;
        reply.is_yes = request->term == server->term && is_up_to_date(server, request) &&
                       (is_free || server->voted_for == request->from);
        if (reply.is_yes) {
            server->voted_for = request->from;
            server->elapsed_ticks = 0;
        }
    }
    reply.term = reply.is_yes ? request->term : server->term;
    message_send(server, request->from, reply);
}

void election_on_reply(Server *server, const Message *reply)
{
    if (!reply->is_yes) {
        if (reply->term > server->term)
            become_follower(server, reply->term, NOBODY);
        return;
    }
    const bool is_trial = reply->kind == MESSAGE_PRE_VOTE_REPLY;
    if (server->role != (is_trial ? ROLE_PRE_CANDIDATE : ROLE_CANDIDATE) ||
        reply->term != server->term + is_trial)
        return;
    server_hear(server, reply->from);
    count_votes(server);
}
