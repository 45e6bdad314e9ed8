#include "measure/checker.h"

enum { OVERWRITTEN_VALUES = 1024 };

typedef enum HistoryEventKind {
    HISTORY_IGNORED,
    HISTORY_READ_IN_FLIGHT,
    HISTORY_READ_BEGINS,
    HISTORY_WRITE_BEGINS,
    HISTORY_ENDS
} HistoryEventKind;

typedef struct HistoryEvent {
    HistoryEventKind kind;
    bool is_kept; /* for a write, whether it was found in the store when it was acknowledged */
    uint64_t key;
    Version version; /* that was read or written; 0 at the end of a read */
    HistoryOp operation;
} HistoryEvent;

/* A value that a read may still return. */
typedef struct LiveValue {
    OpId since;
    HistoryOp first_to_end;
} LiveValue;

/* Overlapping writes leave several live values. All but the newest are in a circular list, in which
 * the last one links to the oldest. */
typedef struct ConcurrentValue {
    struct ConcurrentValue *next;
    LiveValue live;
} ConcurrentValue;

typedef struct Register {
    Record record;
    LiveValue newest;
    ConcurrentValue *last_concurrent; /* the newest of the older ones */
    Version kept;
    Version highest_acknowledged;
    Time acknowledged; /* TIME_NEVER before the first write is */
} Register;

typedef struct PendingPage {
    Record record;
    uint64_t bits;
} PendingPage;

typedef struct LatestStart {
    Record record;
    OpId op_id;
    HistoryOp operation;
} LatestStart;

typedef struct OverwrittenValue {
    HistoryOp first_to_end;
    HistoryOp overwriter_start; /* an operation on the overwriting value that started after that */
    HistoryOp overwriter_end;   /* the first operation to end on the overwriting value */
} OverwrittenValue;

void checker_open(Checker *checker, Memory *memory, const Timeline *timeline)
{
    *checker = (Checker){
        .violations = span_sums_make(memory, timeline),
        .lost_writes = span_sums_make(memory, timeline),
        .checked_reads = span_sums_make(memory, timeline),
        .acknowledged_writes = span_sums_make(memory, timeline),
        .events = ring_buffer_make(memory, sizeof(HistoryEvent), 1),
        .concurrent_values = slab_make(memory, sizeof(ConcurrentValue)),
        .overwritten_values = MEMORY_NEW(memory, OverwrittenValue, OVERWRITTEN_VALUES),
    };
    key_table_open(&checker->registers, memory, sizeof(Register));
    key_table_open(&checker->pending, memory, sizeof(PendingPage));
    key_table_open(&checker->latest_starts, memory, sizeof(LatestStart));
}

static uint64_t bit_of(OpId value)
{
    return UINT64_C(1) << value % 64;
}

static bool is_pending(const Checker *checker, OpId value)
{
    const PendingPage *page = key_table_get(&checker->pending, value / 64, 0);
    return page && page->bits & bit_of(value);
}

/* Returns whether this is the first end of an operation on the value. */
static bool mark_ended(Checker *checker, OpId value)
{
    const RecordId id = key_table_find(&checker->pending, value / 64, 0);
    PendingPage *page = key_table_at(&checker->pending, id);
    if (id == NO_RECORD || !(page->bits & bit_of(value)))
        return false;
    page->bits &= ~bit_of(value);
    if (page->bits == 0)
        key_table_remove(&checker->pending, id);
    return true;
}

static RecordId find_latest_start(const Checker *checker, OpId value)
{
    return checker->latest_starts.count > 0 ? key_table_find(&checker->latest_starts, value, 0)
                                            : NO_RECORD;
}

static OverwrittenValue *overwritten_slot(const Checker *checker, OpId value)
{
    return &checker->overwritten_values[value % OVERWRITTEN_VALUES];
}

static void record_overwritten(Checker *checker, const LiveValue *overwritten,
                               const HistoryOp *overwriter_start, const HistoryOp *overwriter_end)
{
    *overwritten_slot(checker, overwritten->first_to_end.value) =
        (OverwrittenValue){overwritten->first_to_end, *overwriter_start, *overwriter_end};
}

static void push_concurrent(Checker *checker, Register *key, LiveValue live)
{
    ConcurrentValue *concurrent = slab_take(&checker->concurrent_values);
    *concurrent =
        (ConcurrentValue){key->last_concurrent ? key->last_concurrent->next : concurrent, live};
    if (key->last_concurrent)
        key->last_concurrent->next = concurrent;
    key->last_concurrent = concurrent;
}

static LiveValue pop_oldest_concurrent(Checker *checker, Register *key)
{
    assert_costly(key->last_concurrent);
    ConcurrentValue *oldest = key->last_concurrent->next;
    const LiveValue live = oldest->live;
    key->last_concurrent->next = oldest->next;
    if (oldest == key->last_concurrent)
        key->last_concurrent = NULL;
    slab_give(&checker->concurrent_values, oldest);
    return live;
}

/* The value becomes live, and overwrites those that were live when the last operation on it
 * started. */
static void sweep_first_end(Checker *checker, Register *key, OpId now, const HistoryOp *ending)
{
    OpId start = ending->value;
    HistoryOp last_to_start = *ending;
    const RecordId id = find_latest_start(checker, ending->value);
    if (id != NO_RECORD) {
        const LatestStart *latest = key_table_at(&checker->latest_starts, id);
        last_to_start = latest->operation;
        start = latest->op_id;
        key_table_remove(&checker->latest_starts, id);
    }
    while (key->last_concurrent && key->last_concurrent->next->live.since < start) {
        const LiveValue overwritten = pop_oldest_concurrent(checker, key);
        record_overwritten(checker, &overwritten, &last_to_start, ending);
    }
    if (key->newest.since > start)
        push_concurrent(checker, key, key->newest);
    else if (key->newest.since > 0)
        record_overwritten(checker, &key->newest, &last_to_start, ending);
    key->newest = (LiveValue){now, *ending};
}

static void sweep_end(Checker *checker, OpId now, const HistoryEvent *event)
{
    Register *key =
        key_table_at(&checker->registers, key_table_ensure(&checker->registers, event->key, 0));
    if (key->newest.since == 0)
        key->acknowledged = TIME_NEVER;
    if (mark_ended(checker, event->operation.value))
        sweep_first_end(checker, key, now, &event->operation);
    if (!event->operation.is_read)
        key->acknowledged = event->operation.ended;
    key->highest_acknowledged = MAX(key->highest_acknowledged, event->version);
    if (event->is_kept)
        key->kept = MAX(key->kept, event->version);
}

static const LiveValue *find_live(const Register *key, OpId value)
{
    if (key->newest.first_to_end.value == value)
        return &key->newest;
    for (const ConcurrentValue *concurrent = key->last_concurrent; concurrent;) {
        if (concurrent->live.first_to_end.value == value)
            return &concurrent->live;
        concurrent = concurrent->next == key->last_concurrent ? NULL : concurrent->next;
    }
    return NULL;
}

/* A read of one live value shows that the other live values came before it. */
static void resolve_concurrent(Checker *checker, Register *key, LiveValue winner,
                               const HistoryOp *read)
{
    push_concurrent(checker, key, key->newest);
    while (key->last_concurrent) {
        const LiveValue other = pop_oldest_concurrent(checker, key);
        if (other.since != winner.since)
            record_overwritten(checker, &other, read, &winner.first_to_end);
    }
    key->newest = winner;
}

static bool is_same(const HistoryOp *a, const HistoryOp *b)
{
    return a->value == b->value && a->began == b->began && a->node == b->node &&
           a->is_read == b->is_read;
}

static Proof prove(const Checker *checker, const Register *key, const HistoryEvent *event)
{
    const HistoryOp *read = &event->operation;
    const OverwrittenValue *overwritten = overwritten_slot(checker, read->value);
    Proof proof = {.key = event->key, .is_whole = read->value == 0};
    if (read->value != 0 && overwritten->first_to_end.value == read->value) {
        proof.is_whole = true;
        proof.steps[proof.count++] = overwritten->first_to_end;
        if (!is_same(&overwritten->overwriter_start, &overwritten->overwriter_end))
            proof.steps[proof.count++] = overwritten->overwriter_start;
        proof.steps[proof.count++] = overwritten->overwriter_end;
    } else if (key) {
        proof.steps[proof.count++] = key->newest.first_to_end;
    }
    proof.steps[proof.count++] = *read;
    return proof;
}

static void note_start(Checker *checker, RecordId id, OpId now, const HistoryOp *operation)
{
    if (id == NO_RECORD)
        return;
    LatestStart *latest = key_table_at(&checker->latest_starts, id);
    latest->op_id = now;
    latest->operation = *operation;
}

/* Returns whether the read may have this value. */
static bool admit_read(Checker *checker, Register *key, OpId now, const HistoryOp *read)
{
    const LiveValue *live = key ? find_live(key, read->value) : NULL;
    if (live && key->last_concurrent)
        resolve_concurrent(checker, key, *live, read);
    if (live || (!key && read->value == 0))
        return true;
    if (!is_pending(checker, read->value))
        return false;
    note_start(checker, key_table_ensure(&checker->latest_starts, read->value, 0), now, read);
    return true;
}

/* By the rule of a workload's `stale_reads`, which asks less than linearizability: a read need not
 * return a write that was never acknowledged, even if an earlier read did. */
static void count_freshness(Checker *checker, const Register *key, const HistoryEvent *event)
{
    const HistoryOp *read = &event->operation;
    const bool is_stale = event->version < key->highest_acknowledged;
    freshness_count(&checker->freshness, read->began - key->acknowledged, is_stale);
    if (is_stale && checker->node_timeline)
        node_timeline_add_stale_read(checker->node_timeline, read->node, read->began);
}

static void sweep_read(Checker *checker, OpId now, const HistoryEvent *event)
{
    const HistoryOp *read = &event->operation;
    Register *key = key_table_get(&checker->registers, event->key, 0);
    const bool is_allowed = admit_read(checker, key, now, read);
    if (read->began < checker->violations.timeline->warmup)
        return;
    if (key)
        span_sums_add(&checker->checked_reads, read->began, 1);
    if (key && key->acknowledged != TIME_NEVER)
        count_freshness(checker, key, event);
    if (is_allowed)
        return;
    span_sums_add(&checker->violations, read->began, 1);
    if (!checker->proof.is_whole)
        checker->proof = prove(checker, key, event);
}

static void sweep(Checker *checker)
{
    RingBuffer *events = &checker->events;
    for (; events->first < events->end; events->first++) {
        const HistoryEvent *event = ring_buffer_at(events, events->first);
        if (event->kind == HISTORY_READ_IN_FLIGHT)
            return;
        if (event->kind == HISTORY_READ_BEGINS)
            sweep_read(checker, events->first, event);
        else if (event->kind == HISTORY_ENDS)
            sweep_end(checker, events->first, event);
        else if (event->kind == HISTORY_WRITE_BEGINS)
            note_start(checker, find_latest_start(checker, events->first), events->first,
                       &event->operation);
    }
}

OpId checker_begin(Checker *checker, uint64_t key, bool is_read, Time now, uint32_t node)
{
    const OpId op_id = checker->events.end;
    HistoryEvent *event = ring_buffer_push(&checker->events);
    event->kind = is_read ? HISTORY_READ_IN_FLIGHT : HISTORY_WRITE_BEGINS;
    event->key = key;
    if (!is_read) {
        event->operation = (HistoryOp){op_id, now, TIME_NEVER, node, false};
        PendingPage *page =
            key_table_at(&checker->pending, key_table_ensure(&checker->pending, op_id / 64, 0));
        page->bits |= bit_of(op_id);
    }
    return op_id;
}

void checker_give_up(Checker *checker, OpId op_id, bool is_read)
{
    if (is_read)
        ((HistoryEvent *)ring_buffer_at(&checker->events, op_id))->kind = HISTORY_IGNORED;
    sweep(checker);
}

void checker_end_read(Checker *checker, OpId op_id, const HistoryOp *read, Version version)
{
    HistoryEvent *start = ring_buffer_at(&checker->events, op_id);
    assert_costly(op_id >= checker->events.first && start->kind == HISTORY_READ_IN_FLIGHT);
    assert_costly(read->is_read && read->began <= read->ended);
    const uint64_t key = start->key;
    start->kind = HISTORY_READ_BEGINS;
    start->version = version;
    start->operation = *read;
    /* A value that has not been written yet must not be mistaken for that of a write which begins
     * before the sweep gets here. */
    if (read->value >= checker->events.end)
        start->operation.value = op_id;
    if (is_pending(checker, read->value))
        *(HistoryEvent *)ring_buffer_push(&checker->events) =
            (HistoryEvent){HISTORY_ENDS, false, key, 0, *read};
    sweep(checker);
}

void checker_end_write(Checker *checker, uint64_t key, const HistoryOp *write, Version version,
                       Version surviving)
{
    assert_costly(!write->is_read && write->began <= write->ended);
    span_sums_add(&checker->acknowledged_writes, write->ended, 1);
    const bool is_lost = surviving < version;
    if (is_lost)
        span_sums_add(&checker->lost_writes, write->ended, 1);
    *(HistoryEvent *)ring_buffer_push(&checker->events) =
        (HistoryEvent){HISTORY_ENDS, !is_lost, key, version, *write};
    sweep(checker);
}

void checker_audit(Checker *checker, Version (*surviving)(void *store, uint64_t key), void *store)
{
    assert_costly(checker->events.first == checker->events.end);
    const KeyTable *registers = &checker->registers;
    for (RecordId id = NO_RECORD; (id = key_table_next(registers, id)) != NO_RECORD;) {
        const Register *key = key_table_at(registers, id);
        if (surviving(store, key->record.key) < key->kept)
            span_sums_add(&checker->lost_writes, key->acknowledged, 1);
    }
}
