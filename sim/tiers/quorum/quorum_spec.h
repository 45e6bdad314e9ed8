/* The settings of a quorum. */
#pragma once

#include "tiers/tier_spec.h"

/* A number of replicas, or one of the words for it. */
typedef uint64_t ReplicaCount;
#define REPLICAS_ALL UINT64_MAX
#define REPLICAS_MAJORITY (UINT64_MAX - 1)

typedef struct QuorumDelays {
    Delay write;
    Delay ack;
    Delay read;
    Delay response;
} QuorumDelays;

typedef enum ReadRepair { REPAIR_NONE, REPAIR_ASYNC, REPAIR_BLOCKING } ReadRepair;
typedef enum ConflictResolution {
    CONFLICTS_LAST_WRITE_WINS,
    CONFLICTS_VECTOR_CLOCKS
} ConflictResolution;

typedef struct QuorumSpec {
    ReplicaCount n; /* 0 if it was left out */
    ReplicaCount r;
    ReplicaCount w;
    QuorumDelays network;
    ReadRepair read_repair;
    bool sloppy;
    bool hinted_handoff;
    ConflictResolution conflicts;
    Time clock_skew;
    Time request_timeout;
} QuorumSpec;

extern const Setting QUORUM_SETTINGS[];

static inline const QuorumSpec *quorum_spec(const TierSpec *tier)
{
    return (const void *)tier->options;
}

/* The settings as numbers, with `majority`, `all` and the defaults resolved. */
typedef struct QuorumConfig {
    uint32_t n;
    uint32_t r;
    uint32_t w;
    uint32_t width; /* the cells in a copy */
    bool has_hinted_handoff;
} QuorumConfig;

QuorumConfig quorum_config(const TierSpec *tier);

void quorum_spec_check(Reader *reader, const TierSpec *tier);
