/* The settings of a quorum. */
#pragma once

#include "tiers/tier_spec.h"

/* A number of replicas, or one of the words for it. */
typedef uint64_t Size;
#define SIZE_ALL UINT64_MAX
#define SIZE_MAJORITY (UINT64_MAX - 1)

typedef struct Hops {
    Delay write;
    Delay ack;
    Delay read;
    Delay response;
} Hops;

typedef enum Repair { REPAIR_NONE, REPAIR_ASYNC, REPAIR_BLOCKING } Repair;
typedef enum Conflicts { CONFLICTS_LAST_WRITE_WINS, CONFLICTS_VECTOR_CLOCKS } Conflicts;

typedef struct QuorumSpec {
    Size n; /* 0 if it was left out */
    Size r;
    Size w;
    Hops network;
    Repair read_repair;
    bool sloppy;
    bool hinted_handoff;
    Conflicts conflicts;
    Time clock_skew;
    Time request_timeout;
} QuorumSpec;

extern const Setting QUORUM_SETTINGS[];

static inline const QuorumSpec *quorum_spec(const TierSpec *tier)
{
    return (const void *)tier->options;
}

/* What the settings come to, with words and defaults worked out. */
typedef struct Shape {
    uint32_t n;
    uint32_t r;
    uint32_t w;
    uint32_t width; /* the cells in a copy */
    bool hands_off;
} Shape;

Shape quorum_shape(const TierSpec *tier);

void quorum_spec_check(Reader *reader, const TierSpec *tier);
