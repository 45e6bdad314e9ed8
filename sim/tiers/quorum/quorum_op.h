/* A round is one question from a coordinator to a key's replicas, and a leg is its way to one of
 * them, through that node's queue, and back. A round lasts until its last leg is over, which may be
 * long after the client has been answered or has left. */
#pragma once

#include "tiers/quorum/quorum.h"

typedef enum Purpose {
    PURPOSE_READ,
    PURPOSE_CONTEXT, /* the read before a write with a vector clock */
    PURPOSE_WRITE,
    PURPOSE_REPAIR, /* a read that has its answer, and waits for old replicas to store it */
    PURPOSE_HANDOFF,
    PURPOSE_GLEAN, /* a read that has returned, and repairs as further responses come */
    PURPOSE_OVER,
} Purpose;

typedef struct ReplicaRpc ReplicaRpc;

typedef struct QuorumOp {
    Frame frame; /* at the coordinator; its parent is the call until that has succeeded */
    Purpose purpose;
    uint32_t needed;
    uint32_t spare;        /* the refusals that it can still bear */
    uint32_t outbound;     /* legs that have yet to turn back */
    ReplicaRpc *inbound;   /* those that have, the first to arrive first */
    ReplicaRpc *responses; /* that have arrived, kept for repair */
    Actor alarm;           /* for the first arrival that could decide anything */
    Time alarm_at;
    RecordId record; /* of its key; a write always has one */
    Cell copy[];     /* to write, or the merge of what has been read */
} QuorumOp;

struct ReplicaRpc {
    Frame frame; /* its owner is the Quorum */
    QuorumOp *op;
    ReplicaRpc *next;
    Time arrival;
    Seat seat;
    Outcome outcome;
    Cell copy[];
};

static inline bool replica_rpc_is_write(const ReplicaRpc *rpc)
{
    return rpc->frame.request.operation != OPERATION_READ;
}

void replica_rpc_send(Quorum *quorum, QuorumOp *op, Seat seat, Operation operation);

/* Call after any change to a round. Sets its alarm, or ends it if nothing more can happen. */
void quorum_op_await(Quorum *quorum, QuorumOp *op);

/* Acts on a leg that has come back. Returns whether the round keeps it. */
bool quorum_op_take(Quorum *quorum, QuorumOp *op, ReplicaRpc *rpc);
