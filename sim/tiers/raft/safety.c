/* The safety properties of Raft, as Figure 3 of the paper states them. Each is checked at the
 * moment when it could first be broken, against the state of all the servers, whether they are up
 * or down. An entry that a server has compacted away cannot be compared.
 *
 * Leader Append-Only needs no other server's state, so log.c asserts it wherever it removes
 * entries. */
#include "tiers/raft/raft.h"

static bool has_entry(const RaftServer *server, uint64_t index)
{
    return index >= server->log.first && index < server->log.end;
}

static bool have_same_entry(const RaftServer *a, const RaftServer *b, uint64_t index)
{
    const LogEntry *first = log_at(a, index);
    const LogEntry *second = log_at(b, index);
    return first->term == second->term && first->record == second->record &&
           first->datum.value == second->datum.value &&
           first->datum.version == second->datum.version;
}

bool safety_term_has_no_leader(const RaftServer *server)
{
    return key_table_find(&server->raft->observer.led_terms, server->term, 0) == NO_RECORD;
}

/* Delayed votes can elect a leader after a later term has begun. It need not have what has been
 * committed since, so servers in a later term are skipped. By Log Matching, it is enough to compare
 * the last entry that each server has committed. */
bool safety_leader_is_complete(const RaftServer *leader)
{
    const Raft *raft = leader->raft;
    for (const RaftServer *other = raft->servers; other < raft->servers + raft->count; other++) {
        if (other->term > leader->term || other->commit_index < leader->log.first)
            continue;
        if (!has_entry(leader, other->commit_index) ||
            !have_same_entry(leader, other, other->commit_index))
            return false;
    }
    return true;
}

/* If two logs have the same term at an index, they must have the same entry there and just before
 * it. By induction they are then identical up to that index. */
static bool logs_match_at(const RaftServer *a, const RaftServer *b, uint64_t index)
{
    if (!has_entry(b, index) || log_at(a, index)->term != log_at(b, index)->term)
        return true;
    const bool have_previous = has_entry(a, index - 1) && has_entry(b, index - 1);
    return have_same_entry(a, b, index) && (!have_previous || have_same_entry(a, b, index - 1));
}

bool safety_logs_match(const RaftServer *server, uint64_t first)
{
    const Raft *raft = server->raft;
    for (const RaftServer *other = raft->servers; other < raft->servers + raft->count; other++)
        for (uint64_t index = first; other != server && index < server->log.end; index++)
            if (!logs_match_at(server, other, index))
                return false;
    return true;
}

bool safety_commits_agree(const RaftServer *server, uint64_t index)
{
    const Raft *raft = server->raft;
    for (const RaftServer *other = raft->servers; other < raft->servers + raft->count; other++)
        if (index <= other->commit_index && has_entry(other, index) &&
            !have_same_entry(server, other, index))
            return false;
    return true;
}
