/* The messages of a round, and what replicas do with them. */
#include "node/visit.h"
#include "tiers/quorum/quorum_op.h"

static void free_rpcs(Quorum *quorum, ReplicaRpc *rpc)
{
    for (ReplicaRpc *next = NULL; rpc; rpc = next) {
        next = rpc->next;
        slab_give(&quorum->rpcs, rpc);
    }
}

static void take_arrivals(Actor *alarm)
{
    QuorumOp *op = CONTAINER_OF(alarm, QuorumOp, alarm);
    Quorum *quorum = op->frame.owner;
    const Time now = op->alarm_at;
    op->alarm_at = TIME_NEVER;
    if (!tier_node_is_up(quorum->tier, op->frame.node))
        op->purpose = PURPOSE_OVER;
    while (op->inbound && op->inbound->arrival <= now) {
        ReplicaRpc *rpc = op->inbound;
        op->inbound = rpc->next;
        if (!quorum_op_take(quorum, op, rpc))
            slab_give(&quorum->rpcs, rpc);
    }
    quorum_op_await(quorum, op);
}

/* The answers before it would only be counted, so they need no events of their own. */
static const ReplicaRpc *first_to_matter(const QuorumOp *op)
{
    const ReplicaRpc *rpc = op->purpose == PURPOSE_OVER ? NULL : op->inbound;
    for (uint32_t count = 1; rpc && count < op->needed && rpc->outcome == OUTCOME_OK; count++)
        rpc = rpc->next;
    return rpc;
}

void quorum_op_await(Quorum *quorum, QuorumOp *op)
{
    const ReplicaRpc *rpc = first_to_matter(op);
    if (rpc && rpc->arrival < op->alarm_at) {
        op->alarm_at = rpc->arrival;
        op->alarm = (Actor){take_arrivals, op->alarm.serial + 1};
        clock_schedule(quorum->frontend.network.clock,
                       quorum->from_replica[replica_rpc_is_write(rpc)].delay_queue, RANK_COMPLETION,
                       rpc->arrival, &op->alarm);
    } else if (op->outbound == 0 && op->alarm_at == TIME_NEVER) {
        free_rpcs(quorum, op->inbound);
        free_rpcs(quorum, op->responses);
        slab_give(&quorum->ops, op);
    }
}

static void turn_back(Frame *frame, const Reply *reply)
{
    ReplicaRpc *rpc = (ReplicaRpc *)frame;
    QuorumOp *op = rpc->op;
    Quorum *quorum = frame->owner;
    rpc->outcome = reply->outcome;
    rpc->arrival =
        network_arrival(&quorum->frontend.network, quorum->from_replica[replica_rpc_is_write(rpc)],
                        rpc->seat.node, op->frame.node);
    ReplicaRpc **link = &op->inbound;
    while (*link && (*link)->arrival <= rpc->arrival)
        link = &(*link)->next;
    rpc->next = *link;
    *link = rpc;
    op->outbound--;
    quorum_op_await(quorum, op);
}

static void arrive(Actor *actor)
{
    ReplicaRpc *rpc = (ReplicaRpc *)actor;
    const Quorum *quorum = rpc->frame.owner;
    visit_node(&quorum->tier->station, &rpc->frame, rpc->seat.node);
}

void replica_rpc_send(Quorum *quorum, QuorumOp *op, Seat seat, Operation operation)
{
    ReplicaRpc *rpc = slab_take(&quorum->rpcs);
    rpc->frame = op->frame;
    rpc->frame.actor.wake = arrive;
    rpc->frame.resume = turn_back;
    rpc->frame.parent = frame_handle(&op->frame);
    rpc->frame.request.operation = operation;
    rpc->op = op;
    rpc->seat = seat;
    if (replica_rpc_is_write(rpc))
        copy_assign(rpc->copy, op->copy, quorum->shape.width);
    if (network_send(&quorum->frontend.network, quorum->to_replica[replica_rpc_is_write(rpc)],
                     op->frame.node, seat.node, &rpc->frame.actor))
        op->outbound++;
    else
        slab_give(&quorum->rpcs, rpc);
}

bool replica_rpc_start_service(Tier *tier, const Request *request, Service *service)
{
    const Quorum *quorum = tier->state;
    ReplicaRpc *rpc = (ReplicaRpc *)service->caller;
    QuorumOp *op = rpc->op;
    const uint64_t key = request->key;
    if (replica_rpc_is_write(rpc))
        return false;
    op->record = frontend_record(&quorum->frontend, op->record, key);
    if (op->record == NO_RECORD || rpc->seat.is_stand_in)
        copy_clear(rpc->copy, quorum->shape.width);
    else
        copy_assign(rpc->copy, quorum_copy(quorum, op->record, rpc->seat.replica),
                    quorum->shape.width);
    if (rpc->seat.is_stand_in)
        hints_merge_into(quorum, key, rpc->seat.node, rpc->copy);
    return true;
}

void replica_rpc_end_service(Tier *tier, Visit *visit)
{
    Quorum *quorum = tier->state;
    const ReplicaRpc *rpc = (ReplicaRpc *)visit->frame.parent.frame;
    const RecordId record = rpc->op->record;
    if (rpc->seat.is_stand_in)
        hints_store(quorum, record, rpc->seat, rpc->copy);
    else
        copy_merge(quorum_copy(quorum, record, rpc->seat.replica), rpc->copy, quorum->shape.width);
    visit_finish(visit, OUTCOME_OK);
}
