/* The settings of a raft. */
#pragma once

#include "tiers/tier_spec.h"

typedef enum RaftReads { READS_LINEARIZABLE, READS_LEASE, READS_LOCAL } RaftReads;

typedef struct RaftSpec {
    Time heartbeat;
    Time election_timeout;
    bool pre_vote;
    bool sticky_leader;
    const Value *first_leader;
    Delay network;
    Time batch_window;
    RaftReads read_policy;
    Time request_timeout;
} RaftSpec;

extern const Setting RAFT_SETTINGS[];

static inline const RaftSpec *raft_spec(const TierSpec *tier)
{
    return (const void *)tier->options;
}

void raft_spec_check(Reader *reader, const TierSpec *tier);
