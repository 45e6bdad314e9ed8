/* Committing and compacting a server's log, and the follower's side of AppendEntries. */
#include "tiers/raft/raft.h"

/* Compaction keeps this many applied entries, so that a new leader can bring a follower that is
 * slightly behind up to date without a snapshot. */
enum { ENTRIES_KEPT = 256 };

void log_commit(RaftServer *server, uint64_t commit_index, uint64_t keep_from)
{
    assert_costly(commit_index >= server->commit_index); /* the commit index never falls */
    assert_costly(commit_index <= log_last(server) && keep_from <= commit_index);
    while (server->commit_index < commit_index) {
        const LogEntry *entry = log_at(server, ++server->commit_index);
        assert_costly(safety_commits_agree(server, server->commit_index));
        if (entry->record != NO_RECORD)
            raft_values(server->raft, entry->record)[server->id] = entry->datum;
    }
    if (keep_from > server->log.first + ENTRIES_KEPT)
        server->log.first = keep_from - ENTRIES_KEPT;
}

static bool has_matching_entry(const RaftServer *follower, const RaftServer *leader, uint64_t index)
{
    return index <= follower->commit_index ||
           (index <= log_last(follower) &&
            log_at(follower, index)->term == log_at(leader, index)->term);
}

static void install_snapshot(RaftServer *follower, const RaftServer *leader)
{
    const Raft *raft = follower->raft;
    assert(leader->commit_index > follower->commit_index); /* the commit index never falls */
    assert_costly(follower->role != ROLE_LEADER);          /* Leader Append-Only */
    for (RecordId id = NO_RECORD; (id = key_table_next(&raft->frontend.records, id)) != NO_RECORD;)
        raft_values(raft, id)[follower->id] = raft_values(raft, id)[leader->id];
    follower->commit_index = follower->log.first = follower->log.end = leader->commit_index;
    *(LogEntry *)ring_buffer_push(&follower->log) = *log_at(leader, leader->commit_index);
    assert_costly(safety_commits_agree(follower, follower->commit_index));
}

/* Copies the leader's entries up to `last`, in place of any that conflict with them. The logs must
 * agree up to `match`. */
static void copy_entries(RaftServer *follower, const RaftServer *leader, uint64_t match,
                         uint64_t last)
{
    /* Logs that agree on one entry agree on all before it. */
    const uint64_t overlap = MIN(last, log_last(follower));
    if (overlap > match && has_matching_entry(follower, leader, overlap))
        match = overlap;
    while (match < last && has_matching_entry(follower, leader, match + 1))
        match++;
    if (match >= last)
        return;
    assert_costly(follower->role != ROLE_LEADER);   /* Leader Append-Only */
    assert_costly(match >= follower->commit_index); /* a committed entry is never removed */
    follower->log.end = match + 1;
    for (uint64_t index = match + 1; index <= last; index++)
        *(LogEntry *)ring_buffer_push(&follower->log) = *log_at(leader, index);
    assert_costly(safety_logs_match(follower, match + 1));
}

/* Sets `match` to the index up to which the logs are now known to agree. Returns false if the
 * follower lacks the entry that precedes the new ones. If the leader has compacted everything
 * before that entry, the follower installs a snapshot instead. */
static bool accept_entries(RaftServer *follower, const RaftServer *leader,
                           const RaftMessage *append, uint64_t *match)
{
    const uint64_t prev_index = MAX(append->index, leader->log.first);
    if (has_matching_entry(follower, leader, prev_index)) {
        copy_entries(follower, leader, prev_index, append->last_index);
        *match = MAX(prev_index, append->last_index);
        return true;
    }
    if (prev_index == leader->log.first)
        install_snapshot(follower, leader);
    *match = follower->commit_index;
    return prev_index == leader->log.first;
}

/* A leader's log only grows during its term, so an append need not carry a copy of its entries.
 * An append that arrives after its sender has moved on to a later term is dropped, which is safe
 * because any message may be lost. */
void log_on_append(RaftServer *follower, const RaftMessage *append)
{
    assert_costly(append->term == follower->term && append->last_index >= append->index);
    const RaftServer *leader = &follower->raft->servers[append->from];
    RaftMessage reply = {.kind = MESSAGE_APPEND_REPLY,
                         .is_accepted = true,
                         .term = follower->term,
                         .index = append->index,
                         .heartbeat_round = append->heartbeat_round};
    if (append->last_index > append->index) {
        if (leader->term != append->term)
            return;
        reply.is_accepted = accept_entries(follower, leader, append, &reply.index);
    }
    const uint64_t commit_index = MIN(append->commit_index, reply.index);
    if (commit_index > follower->commit_index)
        log_commit(follower, commit_index, commit_index);
    if (append->kind == MESSAGE_APPEND)
        message_send(follower, append->from, reply);
}
