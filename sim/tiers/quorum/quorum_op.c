/* What a coordinator asks, and what it makes of the answers. */
#include "tiers/quorum/quorum_op.h"

void quorum_ops_open(Quorum *quorum)
{
    Memory *memory = tier_cluster(quorum->tier)->memory;
    const size_t copy_bytes = quorum->shape.width * sizeof(Cell);
    quorum->ops = slab_make(memory, sizeof(QuorumOp) + copy_bytes);
    quorum->rpcs = slab_make(memory, sizeof(ReplicaRpc) + copy_bytes);
}

/* How far a round has looked down its key's order of preference, and how much of that is listed. */
typedef struct Search {
    uint32_t next;
    uint32_t listed;
} Search;

/* Moves a seat to the next node that can be reached. The list grows only as far as it must. */
static void find_stand_in(Quorum *quorum, const QuorumOp *op, Search *search, Seat *seat)
{
    const uint32_t nodes = quorum->tier->spec.node_list.count;
    while (!seat->is_stand_in && search->next < nodes) {
        if (search->next == search->listed) {
            search->listed = MIN(2 * search->listed, nodes);
            placement_replicas(quorum->tier->router.placement, op->frame.request.key,
                               quorum->preferred, search->listed);
        }
        const uint32_t node = quorum->preferred[search->next++];
        if (network_connects(&quorum->frontend.network, op->frame.node, node))
            *seat = (Seat){node, seat->replica, true};
    }
}

static const uint32_t *find_homes(Quorum *quorum, const QuorumOp *op)
{
    if (op->record != NO_RECORD)
        return quorum_homes(quorum, op->record);
    placement_replicas(quorum->tier->router.placement, op->frame.request.key, quorum->preferred,
                       quorum->shape.n);
    return quorum->preferred;
}

static void ask_replicas(Quorum *quorum, QuorumOp *op, Operation operation, uint32_t needed)
{
    const Shape *shape = &quorum->shape;
    const uint32_t coordinator = op->frame.node;
    const bool minds_faults = quorum->spec->sloppy || shape->hands_off;
    const uint32_t *homes = find_homes(quorum, op);
    Search search = {shape->n, shape->n};
    op->needed = needed;
    op->spare = shape->n - needed;
    for (uint16_t replica = 0; replica < shape->n; replica++) {
        Seat seat = {homes[replica], replica, false};
        if (minds_faults && !network_connects(&quorum->frontend.network, coordinator, seat.node)) {
            if (quorum->spec->sloppy)
                find_stand_in(quorum, op, &search, &seat);
            if (!seat.is_stand_in && shape->hands_off && operation != OPERATION_READ)
                hints_store(quorum, op->record, (Seat){coordinator, replica, true}, op->copy);
        }
        replica_rpc_send(quorum, op, seat, operation);
    }
    quorum_op_await(quorum, op);
}

/* The alarm keeps its serial from the memory's last use, for which an event may remain. */
static QuorumOp *new_op(Quorum *quorum, Purpose purpose, RecordId record)
{
    QuorumOp *op = slab_take(&quorum->ops);
    op->purpose = purpose;
    op->needed = 1;
    op->outbound = 0;
    op->inbound = NULL;
    op->alarm_at = TIME_NEVER;
    op->record = record;
    op->responses = NULL;
    copy_clear(op->copy, quorum->shape.width);
    return op;
}

static RecordId ensure_record(Quorum *quorum, uint64_t key)
{
    RecordId id = key_table_find(&quorum->frontend.records, key, 0);
    if (id == NO_RECORD) {
        id = key_table_add(&quorum->frontend.records, key, 0);
        placement_replicas(quorum->tier->router.placement, key, quorum_homes(quorum, id),
                           quorum->shape.n);
    }
    return id;
}

/* `context` is what the write has read under vector clocks, and otherwise NULL. */
static void begin_write(Quorum *quorum, ClientCall *call, const Cell *context)
{
    Request *request = &call->frame.request;
    const uint32_t node = call->frame.node;
    dataset_assign_version(quorum->tier->dataset, request);
    const Datum datum = {call->op_id, request->version};
    if (call->record == NO_RECORD)
        call->record = ensure_record(quorum, request->key);
    QuorumOp *op = new_op(quorum, PURPOSE_WRITE, call->record);
    frontend_delegate(&quorum->frontend, &op->frame, call);
    if (context) {
        for (uint32_t i = 0; i < quorum->shape.width; i++)
            op->copy[i].rank = context[i].rank ? context[i].rank | RANK_REPLACED : 0;
        op->copy[node] = (Cell){++quorum->last_counter << 1, datum};
    } else {
        const Time timestamp = time_add(tier_now(quorum->tier), quorum->clock_leads[node]);
        op->copy[0] = (Cell){(uint64_t)timestamp, datum};
    }
    ask_replicas(quorum, op, request->operation, quorum->shape.w);
}

void quorum_op_begin(Tier *tier, ClientCall *call)
{
    Quorum *quorum = tier->state;
    const bool is_read = call->frame.request.operation == OPERATION_READ;
    if (!is_read && quorum->spec->conflicts == CONFLICTS_LAST_WRITE_WINS) {
        begin_write(quorum, call, NULL);
        return;
    }
    QuorumOp *op = new_op(quorum, is_read ? PURPOSE_READ : PURPOSE_CONTEXT, call->record);
    frontend_delegate(&quorum->frontend, &op->frame, call);
    ask_replicas(quorum, op, OPERATION_READ, quorum->shape.r);
}

void quorum_op_hand_off(Quorum *quorum, uint64_t key, uint32_t holder, Seat home, const Cell *copy)
{
    QuorumOp *op = new_op(quorum, PURPOSE_HANDOFF, ensure_record(quorum, key));
    op->frame = (Frame){.owner = quorum,
                        .request = {.key = key},
                        .early_reply_until = NO_EARLY_REPLY,
                        .node = holder};
    frame_renew(&tier_cluster(quorum->tier)->frames, &op->frame);
    copy_assign(op->copy, copy, quorum->shape.width);
    replica_rpc_send(quorum, op, home, OPERATION_WRITE);
    quorum_op_await(quorum, op);
}

/* Returns how many of the replicas that have responded were behind. */
static uint32_t repair(Quorum *quorum, QuorumOp *op)
{
    uint32_t behind = 0;
    for (ReplicaRpc *rpc = op->responses; rpc; rpc = rpc->next) {
        if (!copy_is_behind(rpc->copy, op->copy, quorum->shape.width))
            continue;
        copy_merge(rpc->copy, op->copy, quorum->shape.width);
        replica_rpc_send(quorum, op, rpc->seat, OPERATION_WRITE);
        behind++;
    }
    quorum->tier->tallies.now.sums[SUM_REPAIRS] += behind;
    return behind;
}

static void succeed(Quorum *quorum, QuorumOp *op)
{
    const Purpose purpose = op->purpose;
    const Handle call = op->frame.parent;
    const uint32_t width = quorum->shape.width;
    const bool gleans = purpose == PURPOSE_READ && quorum->spec->read_repair == REPAIR_ASYNC;
    op->purpose = gleans ? PURPOSE_GLEAN : PURPOSE_OVER;
    if (gleans)
        repair(quorum, op);
    if (!handle_frame(call))
        return;
    if (frame_is_wanted(call.frame))
        op->frame.parent.frame = NULL; /* what is left of its work is not wasted */
    if (purpose == PURPOSE_CONTEXT) {
        begin_write(quorum, (ClientCall *)call.frame, op->copy);
        return;
    }
    if (purpose != PURPOSE_WRITE) {
        double *sums = quorum->tier->tallies.now.sums;
        sums[SUM_READS]++;
        sums[SUM_SIBLING_READS] += copy_has_siblings(op->copy, width);
    }
    frontend_answer(&quorum->frontend, call, copy_datum(op->copy, width));
}

static void count_answer(Quorum *quorum, QuorumOp *op, Outcome outcome)
{
    if (outcome != OUTCOME_OK) {
        if (op->spare-- > 0)
            return;
        op->purpose = PURPOSE_OVER;
        frontend_refuse(&quorum->frontend, op->frame.parent, outcome);
        return;
    }
    if (--op->needed > 0)
        return;
    if (op->purpose == PURPOSE_READ && quorum->spec->read_repair == REPAIR_BLOCKING)
        op->needed = repair(quorum, op);
    if (op->needed == 0) {
        succeed(quorum, op);
        return;
    }
    op->purpose = PURPOSE_REPAIR;
    op->spare = 0;
}

/* Returns whether the round keeps the leg. */
static bool take_response(Quorum *quorum, QuorumOp *op, ReplicaRpc *rpc)
{
    const bool is_ok = rpc->outcome == OUTCOME_OK;
    const bool is_kept = is_ok && quorum->spec->read_repair != REPAIR_NONE;
    if (is_ok)
        copy_merge(op->copy, rpc->copy, quorum->shape.width);
    if (is_kept) {
        rpc->next = op->responses;
        op->responses = rpc;
    }
    if (op->purpose == PURPOSE_GLEAN)
        repair(quorum, op);
    else
        count_answer(quorum, op, rpc->outcome);
    return is_kept;
}

static void take_ack(Quorum *quorum, QuorumOp *op, const ReplicaRpc *rpc)
{
    if (op->purpose == PURPOSE_WRITE || op->purpose == PURPOSE_REPAIR)
        count_answer(quorum, op, rpc->outcome);
    else if (op->purpose == PURPOSE_HANDOFF && rpc->outcome == OUTCOME_OK)
        hints_delivered(quorum, op->frame.request.key,
                        (Seat){op->frame.node, rpc->seat.replica, true}, rpc->copy);
    else if (op->purpose == PURPOSE_HANDOFF)
        hints_hand_off(quorum, HANDOFF_RETRY);
}

bool quorum_op_take(Quorum *quorum, QuorumOp *op, ReplicaRpc *rpc)
{
    if (replica_rpc_is_write(rpc)) {
        take_ack(quorum, op, rpc);
        return false;
    }
    const Purpose purpose = op->purpose;
    const bool is_reading =
        purpose == PURPOSE_READ || purpose == PURPOSE_CONTEXT || purpose == PURPOSE_GLEAN;
    return is_reading && take_response(quorum, op, rpc);
}
