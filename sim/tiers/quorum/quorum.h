/* Leaderless replicas, after Dynamo. The node that takes a request coordinates it. */
#pragma once

#include "tiers/quorum/copy.h"
#include "tiers/quorum/quorum_spec.h"

enum { SUM_READS, SUM_SIBLING_READS, SUM_REPAIRS, SUM_HINTS };

/* A key that has been written: the copies at its `n` replicas, in the placement's order, and then
 * their nodes. */
typedef struct Replicas {
    Record record;
    Cell cells[];
} Replicas;

/* Where a message goes: to one of a key's replicas, or to a node that stands in for it. */
typedef struct Seat {
    uint32_t node;
    uint16_t replica;
    bool is_stand_in;
} Seat;

typedef struct Quorum {
    ReplicatedFrontend frontend;
    Tier *tier;
    const QuorumSpec *spec;
    Shape shape;
    Hop to_replica[2]; /* by whether it is for a write */
    Hop from_replica[2];
    Time *clock_leads; /* each node's skew, shifted so that none is negative */
    uint64_t last_counter;
    Slab ops;
    Slab rpcs;
    uint32_t *preferred; /* room for every node */
    Cell *scratch;

    KeyTable hints;
    Slab hint_slab;
    Actor handoff;
    Time handoff_at;         /* TIME_NEVER if none is due */
    bool are_hints_stranded; /* at the end, no read can reach them */
} Quorum;

static inline uint64_t quorum_key(const Quorum *quorum, RecordId id)
{
    return ((const Record *)key_table_at(&quorum->frontend.records, id))->key;
}

static inline Cell *quorum_copy(const Quorum *quorum, RecordId id, uint32_t replica)
{
    Replicas *replicas = key_table_at(&quorum->frontend.records, id);
    return replicas->cells + (size_t)replica * quorum->shape.width;
}

static inline uint32_t *quorum_homes(const Quorum *quorum, RecordId id)
{
    return (uint32_t *)(void *)quorum_copy(quorum, id, quorum->shape.n);
}

/* round.c */

void quorum_ops_open(Quorum *quorum);
void quorum_op_begin(Tier *tier, ClientCall *call);
void quorum_op_hand_off(Quorum *quorum, uint64_t key, uint32_t holder, Seat home, const Cell *copy);

/* legs.c */

bool replica_rpc_start_service(Tier *tier, const Request *request, Service *service);
void replica_rpc_end_service(Tier *tier, Visit *visit);

/* hints.c: copies that a node keeps on behalf of a replica. */

void hints_open(Quorum *quorum);
void hints_store(Quorum *quorum, RecordId record, Seat holder, const Cell *copy);

#define ANY_HOLDER UINT32_MAX
void hints_merge_into(const Quorum *quorum, uint64_t key, uint32_t holder, Cell *copy);

/* The replica has acknowledged `copy`. */
void hints_delivered(Quorum *quorum, uint64_t key, Seat holder, const Cell *copy);

/* Within `delay`, sends every hint whose replica can be reached. */
void hints_hand_off(Quorum *quorum, Time delay);
#define HANDOFF_RETRY TIME_SECOND
