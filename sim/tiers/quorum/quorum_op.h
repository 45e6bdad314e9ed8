/* A QuorumOp is one read or write that a coordinator sends to a key's replicas. A ReplicaRpc is the
 * call to one of them: the request, its service at that node, and the reply. An operation lasts
 * until its last RPC has ended, which may be long after the client has been answered or has given
 * up. */
#pragma once

#include "tiers/quorum/quorum.h"

typedef enum QuorumOpState {
    OP_READ,
    OP_READ_CONTEXT, /* the read before a write with a vector clock */
    OP_WRITE,
    OP_BLOCKING_REPAIR, /* a read that has its answer, and waits for stale replicas to store it */
    OP_HANDOFF,         /* the delivery of a hint */
    OP_ASYNC_REPAIR,    /* a read that has returned, and repairs as further responses come */
    OP_DONE,            /* it ignores any further replies */
} QuorumOpState;

typedef struct ReplicaRpc ReplicaRpc;

typedef struct QuorumOp {
    Frame frame; /* at the coordinator; its parent is the call until that has succeeded */
    QuorumOpState state;
    uint32_t needed;           /* the successful replies that it still needs */
    uint32_t failures_allowed; /* the failed replies that it can still tolerate */
    uint32_t outbound;         /* RPCs that their replicas have not answered yet */
    ReplicaRpc *inbound;       /* RPCs whose replies are on their way back, in order of arrival */
    ReplicaRpc *responses;     /* read responses that have arrived, kept for read repair */
    Actor alarm;               /* set for the first arrival that could decide anything */
    Time alarm_at;             /* TIME_NEVER if the alarm is not set */
    RecordId record;           /* of its key; a write always has one */
    CopyCell copy[];           /* to write, or the merge of what has been read */
} QuorumOp;

struct ReplicaRpc {
    Frame frame; /* its owner is the Quorum */
    QuorumOp *op;
    ReplicaRpc *next;
    Time arrival; /* of its reply at the coordinator; TIME_NEVER if that is lost */
    ReplicaTarget target;
    Outcome outcome;
    CopyCell copy[];
};

static inline bool replica_rpc_is_write(const ReplicaRpc *rpc)
{
    return rpc->frame.request.operation != OPERATION_READ;
}

void replica_rpc_send(Quorum *quorum, QuorumOp *op, ReplicaTarget target, Operation operation);

/* Call after any change to an operation. Sets its alarm, or frees it if nothing more can happen. */
void quorum_op_await(Quorum *quorum, QuorumOp *op);

/* Acts on a reply that has reached the coordinator. Returns whether the operation keeps the RPC. */
bool quorum_op_on_reply(Quorum *quorum, QuorumOp *op, ReplicaRpc *rpc);
