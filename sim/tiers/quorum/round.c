/* What a coordinator asks, and what it makes of the answers. */
#include "tiers/quorum/round.h"

void rounds_open(Quorum *quorum)
{
    Memory *memory = tier_cluster(quorum->tier)->memory;
    const size_t copy_bytes = quorum->shape.width * sizeof(Cell);
    quorum->rounds = slab_make(memory, sizeof(Round) + copy_bytes);
    quorum->legs = slab_make(memory, sizeof(Leg) + copy_bytes);
}

/* How far a round has looked down its key's order of preference, and how much of that is listed. */
typedef struct Search {
    uint32_t next;
    uint32_t listed;
} Search;

/* Moves a seat to the next node that can be reached. The list grows only as far as it must. */
static void find_stand_in(Quorum *quorum, const Round *round, Search *search, Seat *seat)
{
    const uint32_t nodes = quorum->tier->spec.roster.count;
    while (!seat->is_stand_in && search->next < nodes) {
        if (search->next == search->listed) {
            search->listed = MIN(2 * search->listed, nodes);
            placement_replicas(quorum->tier->placement, round->frame.request.key, quorum->preferred,
                               search->listed);
        }
        const uint32_t node = quorum->preferred[search->next++];
        if (network_connects(&quorum->front.network, round->frame.node, node))
            *seat = (Seat){node, seat->replica, true};
    }
}

static const uint32_t *find_homes(Quorum *quorum, const Round *round)
{
    if (round->record != NO_RECORD)
        return quorum_homes(quorum, round->record);
    placement_replicas(quorum->tier->placement, round->frame.request.key, quorum->preferred,
                       quorum->shape.n);
    return quorum->preferred;
}

static void ask_replicas(Quorum *quorum, Round *round, Operation operation, uint32_t needed)
{
    const Shape *shape = &quorum->shape;
    const uint32_t coordinator = round->frame.node;
    const bool minds_faults = quorum->spec->sloppy || shape->hands_off;
    const uint32_t *homes = find_homes(quorum, round);
    Search search = {shape->n, shape->n};
    round->needed = needed;
    round->spare = shape->n - needed;
    for (uint16_t replica = 0; replica < shape->n; replica++) {
        Seat seat = {homes[replica], replica, false};
        if (minds_faults && !network_connects(&quorum->front.network, coordinator, seat.node)) {
            if (quorum->spec->sloppy)
                find_stand_in(quorum, round, &search, &seat);
            if (!seat.is_stand_in && shape->hands_off && operation != OPERATION_READ)
                hints_store(quorum, round->record, (Seat){coordinator, replica, true}, round->copy);
        }
        leg_send(quorum, round, seat, operation);
    }
    round_await(quorum, round);
}

/* The alarm keeps its serial from the memory's last use, for which an event may remain. */
static Round *new_round(Quorum *quorum, Purpose purpose, RecordId record)
{
    Round *round = slab_take(&quorum->rounds);
    round->purpose = purpose;
    round->needed = 1;
    round->outbound = 0;
    round->inbound = NULL;
    round->alarm_at = TIME_NEVER;
    round->record = record;
    round->responses = NULL;
    copy_clear(round->copy, quorum->shape.width);
    return round;
}

static RecordId ensure_record(Quorum *quorum, uint64_t key)
{
    RecordId id = key_table_find(&quorum->front.records, key, 0);
    if (id == NO_RECORD) {
        id = key_table_add(&quorum->front.records, key, 0);
        placement_replicas(quorum->tier->placement, key, quorum_homes(quorum, id), quorum->shape.n);
    }
    return id;
}

/* `context` is what the write has read under vector clocks, and otherwise NULL. */
static void begin_write(Quorum *quorum, Call *call, const Cell *context)
{
    Request *request = &call->frame.request;
    const uint32_t node = call->frame.node;
    dataset_assign_version(quorum->tier->dataset, request);
    const Datum datum = {call->ticket, request->version};
    if (call->record == NO_RECORD)
        call->record = ensure_record(quorum, request->key);
    Round *round = new_round(quorum, PURPOSE_WRITE, call->record);
    front_delegate(&quorum->front, &round->frame, call);
    if (context) {
        for (uint32_t i = 0; i < quorum->shape.width; i++)
            round->copy[i].rank = context[i].rank ? context[i].rank | RANK_REPLACED : 0;
        round->copy[node] = (Cell){++quorum->last_counter << 1, datum};
    } else {
        const Time timestamp = time_add(tier_now(quorum->tier), quorum->clock_leads[node]);
        round->copy[0] = (Cell){(uint64_t)timestamp, datum};
    }
    ask_replicas(quorum, round, request->operation, quorum->shape.w);
}

void round_begin(Tier *tier, Call *call)
{
    Quorum *quorum = tier->state;
    const bool is_read = call->frame.request.operation == OPERATION_READ;
    if (!is_read && quorum->spec->conflicts == CONFLICTS_LAST_WRITE_WINS) {
        begin_write(quorum, call, NULL);
        return;
    }
    Round *round = new_round(quorum, is_read ? PURPOSE_READ : PURPOSE_CONTEXT, call->record);
    front_delegate(&quorum->front, &round->frame, call);
    ask_replicas(quorum, round, OPERATION_READ, quorum->shape.r);
}

void round_hand_off(Quorum *quorum, uint64_t key, uint32_t holder, Seat home, const Cell *copy)
{
    Round *round = new_round(quorum, PURPOSE_HANDOFF, ensure_record(quorum, key));
    round->frame = (Frame){
        .owner = quorum, .request = {.key = key}, .unwatched_until = WATCHED, .node = holder};
    frame_renew(&tier_cluster(quorum->tier)->frames, &round->frame);
    copy_assign(round->copy, copy, quorum->shape.width);
    leg_send(quorum, round, home, OPERATION_WRITE);
    round_await(quorum, round);
}

/* Returns how many of the replicas that have responded were behind. */
static uint32_t repair(Quorum *quorum, Round *round)
{
    uint32_t behind = 0;
    for (Leg *leg = round->responses; leg; leg = leg->next) {
        if (!copy_is_behind(leg->copy, round->copy, quorum->shape.width))
            continue;
        copy_merge(leg->copy, round->copy, quorum->shape.width);
        leg_send(quorum, round, leg->seat, OPERATION_WRITE);
        behind++;
    }
    quorum->tier->tallies.now.sums[SUM_REPAIRS] += behind;
    return behind;
}

static void succeed(Quorum *quorum, Round *round)
{
    const Purpose purpose = round->purpose;
    const Handle call = round->frame.parent;
    const uint32_t width = quorum->shape.width;
    const bool gleans = purpose == PURPOSE_READ && quorum->spec->read_repair == REPAIR_ASYNC;
    round->purpose = gleans ? PURPOSE_GLEAN : PURPOSE_OVER;
    if (gleans)
        repair(quorum, round);
    if (!handle_frame(call))
        return;
    if (frame_is_wanted(call.frame))
        round->frame.parent.frame = NULL; /* what is left of its work is not wasted */
    if (purpose == PURPOSE_CONTEXT) {
        begin_write(quorum, (Call *)call.frame, round->copy);
        return;
    }
    if (purpose != PURPOSE_WRITE) {
        double *sums = quorum->tier->tallies.now.sums;
        sums[SUM_READS]++;
        sums[SUM_SIBLING_READS] += copy_has_siblings(round->copy, width);
    }
    front_answer(&quorum->front, call, copy_datum(round->copy, width));
}

static void count_answer(Quorum *quorum, Round *round, Outcome outcome)
{
    if (outcome != OUTCOME_OK) {
        if (round->spare-- > 0)
            return;
        round->purpose = PURPOSE_OVER;
        front_refuse(&quorum->front, round->frame.parent, outcome);
        return;
    }
    if (--round->needed > 0)
        return;
    if (round->purpose == PURPOSE_READ && quorum->spec->read_repair == REPAIR_BLOCKING)
        round->needed = repair(quorum, round);
    if (round->needed == 0) {
        succeed(quorum, round);
        return;
    }
    round->purpose = PURPOSE_REPAIR;
    round->spare = 0;
}

/* Returns whether the round keeps the leg. */
static bool take_response(Quorum *quorum, Round *round, Leg *leg)
{
    const bool is_ok = leg->outcome == OUTCOME_OK;
    const bool is_kept = is_ok && quorum->spec->read_repair != REPAIR_NONE;
    if (is_ok)
        copy_merge(round->copy, leg->copy, quorum->shape.width);
    if (is_kept) {
        leg->next = round->responses;
        round->responses = leg;
    }
    if (round->purpose == PURPOSE_GLEAN)
        repair(quorum, round);
    else
        count_answer(quorum, round, leg->outcome);
    return is_kept;
}

static void take_ack(Quorum *quorum, Round *round, const Leg *leg)
{
    if (round->purpose == PURPOSE_WRITE || round->purpose == PURPOSE_REPAIR)
        count_answer(quorum, round, leg->outcome);
    else if (round->purpose == PURPOSE_HANDOFF && leg->outcome == OUTCOME_OK)
        hints_delivered(quorum, round->frame.request.key,
                        (Seat){round->frame.node, leg->seat.replica, true}, leg->copy);
    else if (round->purpose == PURPOSE_HANDOFF)
        hints_hand_off(quorum, HANDOFF_RETRY);
}

bool round_take(Quorum *quorum, Round *round, Leg *leg)
{
    if (leg_is_write(leg)) {
        take_ack(quorum, round, leg);
        return false;
    }
    const Purpose purpose = round->purpose;
    const bool is_reading =
        purpose == PURPOSE_READ || purpose == PURPOSE_CONTEXT || purpose == PURPOSE_GLEAN;
    return is_reading && take_response(quorum, round, leg);
}
