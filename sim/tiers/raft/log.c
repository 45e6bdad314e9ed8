/* A node's log and the values that it has applied, and a follower's side of an append. */
#include "tiers/raft/raft.h"

/* Of those applied, so that a new leader can serve followers that are a little late. */
enum { ENTRIES_KEPT = 256 };

void log_commit(Server *server, uint64_t commit, uint64_t needed)
{
    while (server->commit < commit) {
        const LogEntry *entry = log_at(server, ++server->commit);
        if (entry->values != NO_RECORD)
            raft_values(server->raft, entry->values)[server->id] = entry->datum;
    }
    if (needed > server->log.first + ENTRIES_KEPT)
        server->log.first = needed - ENTRIES_KEPT;
}

static bool holds_same(const Server *follower, const Server *leader, uint64_t index)
{
    return index <= follower->commit ||
           (index <= log_last(follower) &&
            log_at(follower, index)->term == log_at(leader, index)->term);
}

static void install_snapshot(Server *follower, const Server *leader)
{
    const Raft *raft = follower->raft;
    for (RecordId id = NO_RECORD; (id = key_table_next(&raft->frontend.records, id)) != NO_RECORD;)
        raft_values(raft, id)[follower->id] = raft_values(raft, id)[leader->id];
    follower->commit = follower->log.first = follower->log.end = leader->commit;
    *(LogEntry *)ring_buffer_push(&follower->log) = *log_at(leader, leader->commit);
}

/* Takes the entries after `match`, up to which the logs agree. */
static void take_entries(Server *follower, const Server *leader, uint64_t match, uint64_t last)
{
    /* Logs that agree on one entry agree on all before it. */
    const uint64_t overlap = MIN(last, log_last(follower));
    if (overlap > match && holds_same(follower, leader, overlap))
        match = overlap;
    while (match < last && holds_same(follower, leader, match + 1))
        match++;
    if (match >= last)
        return;
    follower->log.end = match + 1;
    while (match < last)
        *(LogEntry *)ring_buffer_push(&follower->log) = *log_at(leader, ++match);
}

/* Sets how far the logs are now known to agree. Returns false if the entries do not join on. */
static bool accept_entries(Server *follower, const Server *leader, const Message *append,
                           uint64_t *match)
{
    const uint64_t previous = MAX(append->index, leader->log.first);
    if (holds_same(follower, leader, previous)) {
        take_entries(follower, leader, previous, append->last);
        *match = MAX(previous, append->last);
        return true;
    }
    if (previous == leader->log.first)
        install_snapshot(follower, leader);
    *match = follower->commit;
    return previous == leader->log.first;
}

/* A leader's log only grows during its term, so an append need not carry a copy of its entries.
 * One that outlives the term is lost, as any message may be. */
void log_on_append(Server *follower, const Message *append)
{
    const Server *leader = &follower->raft->servers[append->from];
    Message reply = {.kind = MESSAGE_APPEND_REPLY,
                     .is_yes = true,
                     .term = follower->term,
                     .index = append->index,
                     .probing = append->probing};
    if (append->last > append->index) {
        if (leader->term != append->term)
            return;
        reply.is_yes = accept_entries(follower, leader, append, &reply.index);
    }
    const uint64_t commit = MIN(append->commit, reply.index);
    if (commit > follower->commit)
        log_commit(follower, commit, commit);
    if (append->kind == MESSAGE_APPEND)
        message_send(follower, append->from, reply);
}
