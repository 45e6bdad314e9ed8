/* Leaderless replication with read and write quorums, as in Dynamo (DeCandia and others, 2007),
 * with sloppy quorums, hinted handoff and read repair. Unlike Dynamo, it has no anti-entropy in the
 * background, and whichever node receives a request coordinates it.
 *
 * This header is shared by the files of this folder. */
#pragma once

#include "tiers/quorum/copy.h"
#include "tiers/quorum/quorum_spec.h"

enum { SUM_READS, SUM_SIBLING_READS, SUM_REPAIRS, SUM_HINTS };

/* A key that has been written: the copies at its `n` replicas, in the placement's order, and then
 * their nodes. */
typedef struct QuorumRecord {
    Record record;
    CopyCell cells[];
} QuorumRecord;

/* Where a message goes: to one of a key's replicas, or to a node that stands in for it. */
typedef struct ReplicaTarget {
    uint32_t node;
    uint16_t replica; /* its position in the key's preference list */
    bool is_stand_in;
} ReplicaTarget;

typedef struct Quorum {
    ReplicatedFrontend frontend;
    Tier *tier;
    const QuorumSpec *spec;
    QuorumConfig config;
    Hop to_replica[2]; /* by whether it is for a write */
    Hop from_replica[2];
    Time *clock_offsets; /* each node's skew, shifted so that none is negative */
    uint64_t last_counter;
    Slab ops;
    Slab rpcs;
    uint32_t *preference_list; /* scratch space for a preference list, with room for every node */
    CopyCell *scratch;

    KeyTable hints;
    Slab hint_slab;
    Actor handoff;
    Time handoff_at;           /* TIME_NEVER if none is due */
    bool are_hints_unreadable; /* set when the run ends, if no read could find the hints */
} Quorum;

static inline uint64_t quorum_key(const Quorum *quorum, RecordId id)
{
    return ((const Record *)key_table_at(&quorum->frontend.records, id))->key;
}

static inline CopyCell *quorum_copy(const Quorum *quorum, RecordId id, uint32_t replica)
{
    assert_costly(id != NO_RECORD && replica <= quorum->config.n);
    QuorumRecord *replicas = key_table_at(&quorum->frontend.records, id);
    return replicas->cells + (size_t)replica * quorum->config.width;
}

/* The nodes of the key's `n` replicas. */
static inline uint32_t *quorum_replica_nodes(const Quorum *quorum, RecordId id)
{
    return (uint32_t *)(void *)quorum_copy(quorum, id, quorum->config.n);
}

/* quorum_op.c */

void quorum_ops_open(Quorum *quorum);
void quorum_op_begin(Tier *tier, ClientCall *call);
void quorum_op_hand_off(Quorum *quorum, uint64_t key, uint32_t holder, ReplicaTarget destination,
                        const CopyCell *copy);

/* replica_rpc.c */

bool replica_rpc_start_service(Tier *tier, const Request *request, Service *service);
void replica_rpc_end_service(Tier *tier, Visit *visit);

/* hints.c: copies that a node keeps on behalf of a replica. */

void hints_open(Quorum *quorum);
void hints_store(Quorum *quorum, RecordId record, ReplicaTarget holder, const CopyCell *copy);

/* Merges into `copy` the key's hints at one node, or at all nodes for ANY_HOLDER. */
#define ANY_HOLDER UINT32_MAX
void hints_merge_into(const Quorum *quorum, uint64_t key, uint32_t holder, CopyCell *copy);

/* Drops a hint now that its replica has acknowledged `copy`, unless the hint has become newer. */
void hints_delivered(Quorum *quorum, uint64_t key, ReplicaTarget holder, const CopyCell *copy);

/* Within `delay`, sends every hint whose replica can be reached. */
void hints_schedule_handoff(Quorum *quorum, Time delay);
#define HANDOFF_RETRY TIME_SECOND
