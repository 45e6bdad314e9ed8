/* Leader election: timers, votes and changes of role. */
#include "tiers/raft/raft.h"

static void change_role(RaftServer *server, Role role, uint64_t term, uint32_t leader)
{
    Raft *raft = server->raft;
    assert(term >= server->term); /* a server's term never falls */
    assert(leader == NO_SERVER || leader < raft->count);
    if (server->role == ROLE_LEADER)
        observer_on_step_down(&raft->observer, server->id);
    if (term > server->term)
        server->voted_for = NO_SERVER;
    server->term = term;
    server->role = role;
    server->leader = leader;
    server->elapsed_ticks = 0;
    server->timeout_ticks =
        raft->election_ticks + random_below(&raft->random, raft->election_ticks);
    server->responder_count = 0;
    for (uint32_t i = 0; role != ROLE_FOLLOWER && i < raft->count; i++)
        server->peers[i] = (PeerProgress){0};
}

void become_follower(RaftServer *server, uint64_t term, uint32_t leader)
{
    change_role(server, ROLE_FOLLOWER, term, leader);
    client_requests_step_down(server);
}

void become_leader(RaftServer *server)
{
    assert(server->role != ROLE_LEADER && server->voted_for == server->id);
    assert(!server->writes.first && !server->reads.first);
    assert_costly(safety_term_has_no_leader(server));
    assert_costly(safety_leader_is_complete(server));
    change_role(server, ROLE_LEADER, server->term, server->id);
    observer_on_leader(&server->raft->observer, server->id, server->term);
    leader_start_term(server);
}

void follow_leader(RaftServer *server, uint64_t term, uint32_t leader)
{
    /* Election Safety, as a follower sees it: the leader of a term never changes. */
    assert_costly(term > server->term || server->leader == NO_SERVER || server->leader == leader);
    if (term != server->term || leader != server->leader)
        become_follower(server, term, leader);
    server->elapsed_ticks = 0;
    server->sticky_ticks = server->raft->election_ticks;
}

static bool has_majority_responded(const RaftServer *server)
{
    return server->responder_count + 1 >= server->raft->majority;
}

static void count_votes(RaftServer *server);

static void campaign(RaftServer *server, bool is_pre_vote)
{
    Raft *raft = server->raft;
    assert(server->role != ROLE_LEADER);
    const RaftMessage request = {.kind = is_pre_vote ? MESSAGE_PRE_VOTE : MESSAGE_VOTE,
                                 .term = server->term + 1,
                                 .index = log_last(server),
                                 .last_log_term = log_at(server, log_last(server))->term};
    if (is_pre_vote) {
        change_role(server, ROLE_PRE_CANDIDATE, server->term, NO_SERVER);
    } else {
        change_role(server, ROLE_CANDIDATE, request.term, NO_SERVER);
        server->voted_for = server->id;
        observer_on_election(&raft->observer);
    }
    for (uint32_t i = 0; i < raft->count; i++)
        if (i != server->id)
            message_send(server, i, request);
    count_votes(server);
}

static void count_votes(RaftServer *server)
{
    assert(server->role == ROLE_PRE_CANDIDATE || server->role == ROLE_CANDIDATE);
    assert(server->responder_count < server->raft->count);
    if (!has_majority_responded(server))
        return;
    if (server->role == ROLE_PRE_CANDIDATE)
        campaign(server, false);
    else
        become_leader(server);
}

/* CheckQuorum: a leader steps down if no majority has responded for an election timeout. */
static void check_quorum(RaftServer *leader)
{
    assert(leader->role == ROLE_LEADER);
    if (!has_majority_responded(leader)) {
        become_follower(leader, leader->term, NO_SERVER);
        return;
    }
    leader->elapsed_ticks = 0;
    leader->responder_count = 0;
    for (uint32_t i = 0; i < leader->raft->count; i++)
        leader->peers[i].has_responded = false;
}

void election_tick(RaftServer *server)
{
    const Raft *raft = server->raft;
    server->elapsed_ticks++;
    server->sticky_ticks -= server->sticky_ticks > 0;
    if (server->role == ROLE_LEADER && server->elapsed_ticks >= raft->election_ticks)
        check_quorum(server);
    else if (server->role != ROLE_LEADER && server->elapsed_ticks >= server->timeout_ticks)
        campaign(server, raft->spec->pre_vote);
}

/* The election restriction: the candidate's log must be at least as up to date as the voter's. */
static bool is_up_to_date(const RaftServer *voter, const RaftMessage *request)
{
    const uint64_t last_term = log_at(voter, log_last(voter))->term;
    return request->last_log_term > last_term ||
           (request->last_log_term == last_term && request->index >= log_last(voter));
}

void election_on_request(RaftServer *server, const RaftMessage *request)
{
    assert(request->kind == MESSAGE_PRE_VOTE || request->kind == MESSAGE_VOTE);
    /* Leader stickiness keeps a server that was partitioned from deposing a working leader. It is
     * also what makes a lease safe. */
    const bool has_live_leader = server->role == ROLE_LEADER || server->sticky_ticks > 0;
    if (has_live_leader && server->raft->spec->sticky_leader && request->term > server->term)
        return;
    RaftMessage reply = {.kind = MESSAGE_VOTE_REPLY};
    if (request->kind == MESSAGE_PRE_VOTE) {
        reply.kind = MESSAGE_PRE_VOTE_REPLY;
        reply.is_accepted = request->term > server->term && is_up_to_date(server, request);
    } else {
        if (request->term > server->term)
            become_follower(server, request->term, NO_SERVER);
        const bool is_free = server->voted_for == NO_SERVER && server->leader == NO_SERVER;
        reply.is_accepted = request->term == server->term && is_up_to_date(server, request) &&
                            (is_free || server->voted_for == request->from);
        if (reply.is_accepted) {
            assert(server->role == ROLE_FOLLOWER || server->role == ROLE_PRE_CANDIDATE);
            server->voted_for = request->from;
            server->elapsed_ticks = 0;
        }
    }
    reply.term = reply.is_accepted ? request->term : server->term;
    message_send(server, request->from, reply);
}

void election_on_reply(RaftServer *server, const RaftMessage *reply)
{
    assert(reply->kind == MESSAGE_PRE_VOTE_REPLY || reply->kind == MESSAGE_VOTE_REPLY);
    if (!reply->is_accepted) {
        if (reply->term > server->term)
            become_follower(server, reply->term, NO_SERVER);
        return;
    }
    const bool is_pre_vote = reply->kind == MESSAGE_PRE_VOTE_REPLY;
    if (server->role != (is_pre_vote ? ROLE_PRE_CANDIDATE : ROLE_CANDIDATE) ||
        reply->term != server->term + is_pre_vote)
        return;
    server_note_response(server, reply->from);
    count_votes(server);
}
