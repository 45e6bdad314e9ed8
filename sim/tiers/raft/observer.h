/* Measures a Raft tier from outside: which server leads when, and how long a failover takes. It has
 * no effect on the protocol. */
#pragma once

#include "keys/key_table.h"
#include "measure/span_sums.h"
#include "network/network.h"

typedef struct LeaderTerm {
    uint32_t node;
    uint64_t term;
    TimeRange when;
} LeaderTerm;

typedef struct RaftObserver {
    Tier *tier;
    uint32_t leader;       /* of the latest term that has had one */
    uint64_t term;         /* 0 before the first */
    uint32_t leader_count; /* the servers that now believe that they lead */
    Time counted_until;
    Time fault_at; /* when `fault_term` lost its working leader; TIME_NEVER if it has not */
    uint64_t fault_term;
    bool is_leading; /* whether `leader` still claims to */
    KeyTable led_terms;
    SpanSums shared_terms;
    SpanSums failovers;
    SpanSums failover_seconds;
    LeaderTerm *leader_terms; /* the first few hundred, in the first replication */
    size_t leader_term_count;
    size_t leader_term_capacity;
} RaftObserver;

/* Their subject is a raft's Tier. */
extern const Metric RAFT_METRICS[];

void observer_open(RaftObserver *observer, Tier *tier);
void observer_close(RaftObserver *observer);

static inline bool observer_awaits_failover(const RaftObserver *observer)
{
    return observer->fault_at != TIME_NEVER;
}

void observer_on_election(RaftObserver *observer);
void observer_on_leader(RaftObserver *observer, uint32_t node, uint64_t term);
void observer_on_step_down(RaftObserver *observer, uint32_t node);
void observer_on_first_commit(RaftObserver *observer, uint64_t term);
/* A majority has answered what this leader sent at that time. */
void observer_on_majority_response(RaftObserver *observer, uint32_t node, Time sent);
/* A node or a link has gone down or come up. */
void observer_on_network_change(RaftObserver *observer);
/* Call at least once a heartbeat, so that time is counted close to when it passes. */
void observer_count_time(RaftObserver *observer);
