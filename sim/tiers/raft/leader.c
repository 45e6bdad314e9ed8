/* A leader's side of the log. Each append covers all that its follower has not acknowledged, so it
 * makes up for any that a partition has dropped. */
#include "tiers/raft/raft.h"

/* A follower that lacks more than this gets a snapshot. */
enum { MAX_ENTRIES_OWED = 1 << 14 };

static void send_append(const Server *leader, uint32_t to, MessageKind kind, bool has_entries)
{
    const Peer *peer = &leader->peers[to];
    const uint64_t previous = has_entries ? peer->previous : peer->marks[MARK_MATCH];
    const uint64_t *own = leader->peers[leader->id].marks;
    message_send(leader, to,
                 (Message){
                     .kind = kind,
                     .term = leader->term,
                     .index = previous,
                     .last = has_entries ? log_last(leader) : previous,
                     .commit = leader->commit,
                     .probing = {own[MARK_PROBING], tier_now(leader->raft->tier)},
                 });
}

static void broadcast(const Server *leader, MessageKind kind, bool has_entries)
{
    for (uint32_t i = 0; i < leader->raft->count; i++)
        if (i != leader->id)
            send_append(leader, i, kind, has_entries);
}

static void send_batch(Actor *timer)
{
    Server *leader = CONTAINER_OF(timer, Server, batch);
    const Raft *raft = leader->raft;
    /* Apart, so that reads do not wait for the followers' workers. */
    if (leader->role == ROLE_LEADER && leader->batch.has_entries)
        broadcast(leader, MESSAGE_APPEND, true);
    if (leader->role == ROLE_LEADER && leader->batch.has_probing)
        broadcast(leader, MESSAGE_APPEND, false);
    leader->batch = (Batch){.opens_at = time_add(tier_now(raft->tier), raft->spec->batch_window)};
}

static void add_to_batch(Server *leader, bool is_entry)
{
    Batch *batch = &leader->batch;
    Clock *clock = leader->raft->frontend.network.clock;
    const bool is_due = batch->has_entries || batch->has_probing;
    *(is_entry ? &batch->has_entries : &batch->has_probing) = true;
    if (is_due)
        return;
    batch->timer.wake = send_batch;
    if (batch->opens_at <= clock->now)
        send_batch(&batch->timer);
    else
        clock_schedule(clock, NULL, RANK_COMPLETION, batch->opens_at, &batch->timer);
}

/* Raises the majority's mark for as long as a majority is ahead of it. */
static void raise_majority(Server *leader, Mark mark)
{
    const Raft *raft = leader->raft;
    Majority *majority = &leader->majorities[mark];
    while (majority->ahead >= raft->majority) {
        uint64_t min_ahead = UINT64_MAX;
        for (uint32_t i = 0; i < raft->count; i++) {
            const uint64_t reached = leader->peers[i].marks[mark];
            min_ahead = MIN(min_ahead, reached > majority->reached ? reached : UINT64_MAX);
        }
        majority->reached = min_ahead;
        for (uint32_t i = 0; i < raft->count; i++)
            majority->ahead -= leader->peers[i].marks[mark] == min_ahead;
    }
}

/* Returns whether the majority's mark rose with it. */
static inline bool raise_mark(Server *leader, uint32_t node, Mark mark, uint64_t reached)
{
    uint64_t *own = &leader->peers[node].marks[mark];
    Majority *majority = &leader->majorities[mark];
    majority->ahead += (*own <= majority->reached) & (reached > majority->reached);
    *own = MAX(*own, reached);
    if (majority->ahead < leader->raft->majority)
        return false;
    raise_majority(leader, mark);
    return true;
}

/* An entry of an earlier term may yet be replaced although a majority has it, so it is committed
 * only along with one of this term. */
static void commit(Server *leader)
{
    Raft *raft = leader->raft;
    const uint64_t index = leader->majorities[MARK_MATCH].reached;
    if (index <= leader->commit || log_at(leader, index)->term != leader->term)
        return;
    if (!leader_is_current(leader))
        observer_see_first_commit(&raft->observer, leader->term);
    uint64_t needed = index;
    for (uint32_t i = 0; i < raft->count; i++)
        needed = MIN(needed, leader->peers[i].marks[MARK_MATCH]);
    log_commit(leader, index, MAX(needed, index - MIN(index, MAX_ENTRIES_OWED)));
    /* Only local reads could tell this from waiting for the next append. */
    if (raft->spec->read_policy == READS_LOCAL)
        broadcast(leader, MESSAGE_COMMIT, false);
}

uint64_t leader_append(Server *leader, LogEntry entry)
{
    entry.term = leader->term;
    *(LogEntry *)ring_buffer_push(&leader->log) = entry;
    add_to_batch(leader, true);
    return log_last(leader);
}

void leader_stored(Server *leader, uint64_t index)
{
    if (raise_mark(leader, leader->id, MARK_MATCH, index))
        commit(leader);
}

void leader_open_term(Server *leader)
{
    for (Mark mark = 0; mark < MARKS; mark++)
        leader->majorities[mark] = (Majority){0};
    for (uint32_t i = 0; i < leader->raft->count; i++)
        leader->peers[i].previous = log_last(leader);
    raise_mark(leader, leader->id, MARK_PROBED_AT, UINT64_MAX);
    leader_stored(leader, leader_append(leader, (LogEntry){0}));
    leader->last_at_tick = 0;
}

void leader_tick(Server *leader)
{
    for (uint32_t i = 0; i < leader->raft->count; i++) {
        if (i == leader->id)
            continue;
        Peer *peer = &leader->peers[i];
        const uint64_t match = peer->marks[MARK_MATCH];
        send_append(leader, i, MESSAGE_APPEND, false);
        /* A whole tick without progress: its entries were probably lost. */
        if (match < leader->last_at_tick && match == peer->match_at_tick)
            send_append(leader, i, MESSAGE_APPEND, true);
        peer->match_at_tick = match;
    }
    leader->last_at_tick = log_last(leader);
}

uint64_t leader_probe(Server *leader)
{
    const uint64_t number = leader->peers[leader->id].marks[MARK_PROBING] + 1;
    raise_mark(leader, leader->id, MARK_PROBING, number);
    add_to_batch(leader, false);
    return number;
}

/* A follower is loyal for a number of ticks, of which the first may come at once. The marks of time
 * are one more than the time, so that 0 can mean never. */
bool leader_has_lease(const Server *leader)
{
    const Raft *raft = leader->raft;
    const uint64_t probed_at = leader->majorities[MARK_PROBED_AT].reached;
    const uint64_t lease = (raft->election_ticks - 1) * (uint64_t)raft->spec->heartbeat;
    return probed_at > 0 && (uint64_t)tier_now(raft->tier) + 1 < probed_at + lease;
}

void leader_on_reply(Server *leader, const Message *reply)
{
    Peer *peer = &leader->peers[reply->from];
    server_hear(leader, reply->from);
    Raft *raft = leader->raft;
    const bool is_timed =
        raft->spec->read_policy == READS_LEASE || observer_awaits_failover(&raft->observer);
    if (is_timed &&
        raise_mark(leader, reply->from, MARK_PROBED_AT, (uint64_t)reply->probing.sent + 1))
        observer_see_support(&raft->observer, leader->id,
                             (Time)leader->majorities[MARK_PROBED_AT].reached - 1);
    bool has_news = raise_mark(leader, reply->from, MARK_PROBING, reply->probing.number);
    if (reply->is_yes) {
        peer->previous = MAX(peer->previous, reply->index);
        if (raise_mark(leader, reply->from, MARK_MATCH, reply->index)) {
            commit(leader);
            has_news = true;
        }
    } else if (reply->index < peer->previous && peer->marks[MARK_MATCH] < peer->previous) {
        peer->previous = reply->index;
        send_append(leader, reply->from, MESSAGE_APPEND, true);
    }
    if (has_news)
        client_requests_advance(leader);
}
