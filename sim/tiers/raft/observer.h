/* Watches a raft from outside: who leads when, and how long a failover takes. */
#pragma once

#include "keys/key_table.h"
#include "measure/span_sums.h"
#include "network/network.h"

typedef struct Reign {
    uint32_t node;
    uint64_t term;
    TimeRange when;
} Reign;

typedef struct Observer {
    Tier *tier;
    uint32_t leader; /* of the latest term that has had one */
    uint64_t term;   /* 0 before the first */
    uint32_t claimants;
    Time counted_until;
    Time fault_at; /* that left `fault_term` without a working leader; TIME_NEVER if none has */
    uint64_t fault_term;
    bool is_leading; /* whether `leader` still claims to */
    KeyTable led_terms;
    SpanSums shared_terms;
    SpanSums failovers;
    SpanSums failover_seconds;
    Reign *reigns; /* the first few hundred, in the first replication */
    size_t reign_count;
    size_t reign_capacity;
} Observer;

/* Their subject is a raft's Tier. */
extern const Metric RAFT_METRICS[];

void observer_open(Observer *observer, Tier *tier);
void observer_close(Observer *observer);

static inline bool observer_awaits_failover(const Observer *observer)
{
    return observer->fault_at != TIME_NEVER;
}

void observer_see_election(Observer *observer);
void observer_see_leader(Observer *observer, uint32_t node, uint64_t term);
void observer_see_resignation(Observer *observer, uint32_t node);
void observer_see_first_commit(Observer *observer, uint64_t term);
/* A majority has answered what this leader sent at that time. */
void observer_see_support(Observer *observer, uint32_t node, Time sent);
/* A node or a link has gone down or come up. */
void observer_see_change(Observer *observer);
/* Call at least once a heartbeat, so that time is counted close to when it passes. */
void observer_count_time(Observer *observer);
