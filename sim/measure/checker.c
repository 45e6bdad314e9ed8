#include "measure/checker.h"

enum { OVERWRITTEN_VALUES = 1024 };

typedef enum StepKind {
    STEP_NOTHING,
    STEP_READ_IN_FLIGHT,
    STEP_READ_BEGINS,
    STEP_WRITE_BEGINS,
    STEP_ENDS
} StepKind;

typedef struct Step {
    StepKind kind;
    bool is_kept; /* for a write, whether it was found in the store when it was acknowledged */
    uint64_t key;
    Version version; /* that was read or written; 0 at the end of a read */
    HistoryOp operation;
} Step;

/* A value that a read may still return. */
typedef struct Alive {
    OpId since;
    HistoryOp first_to_end;
} Alive;

/* Overlapping writes leave several. They form a ring, from the newest round to the oldest. */
typedef struct ConcurrentValue {
    struct ConcurrentValue *next;
    Alive alive;
} ConcurrentValue;

typedef struct Register {
    Record record;
    Alive newest;
    ConcurrentValue *last_concurrent; /* the newest of the older ones */
    Version kept;
    Version highest_acknowledged;
    Time acknowledged; /* TIME_NEVER before the first write is */
} Register;

typedef struct Unended {
    Record record;
    uint64_t bits;
} Unended;

typedef struct LatestStart {
    Record record;
    OpId op_id;
    HistoryOp operation;
} LatestStart;

typedef struct OverwrittenValue {
    HistoryOp first_to_end;
    HistoryOp later_start; /* on the value that overwrote it ... */
    HistoryOp rival_end;   /* ... and the first to end on that */
} OverwrittenValue;

void checker_open(Checker *checker, Memory *memory, const Timeline *timeline)
{
    *checker = (Checker){
        .violations = span_sums_make(memory, timeline),
        .lost_writes = span_sums_make(memory, timeline),
        .checked_reads = span_sums_make(memory, timeline),
        .acknowledged_writes = span_sums_make(memory, timeline),
        .steps = ring_buffer_make(memory, sizeof(Step), 1),
        .concurrent_values = slab_make(memory, sizeof(ConcurrentValue)),
        .overwritten_values = MEMORY_NEW(memory, OverwrittenValue, OVERWRITTEN_VALUES),
    };
    key_table_open(&checker->registers, memory, sizeof(Register));
    key_table_open(&checker->unended, memory, sizeof(Unended));
    key_table_open(&checker->early, memory, sizeof(LatestStart));
}

static uint64_t bit_of(OpId value)
{
    return UINT64_C(1) << value % 64;
}

static bool is_unended(const Checker *checker, OpId value)
{
    const Unended *page = key_table_get(&checker->unended, value / 64, 0);
    return page && page->bits & bit_of(value);
}

/* Returns whether this is the first end of an operation on the value. */
static bool mark_ended(Checker *checker, OpId value)
{
    const RecordId id = key_table_find(&checker->unended, value / 64, 0);
    Unended *page = key_table_at(&checker->unended, id);
    if (id == NO_RECORD || !(page->bits & bit_of(value)))
        return false;
    page->bits &= ~bit_of(value);
    if (page->bits == 0)
        key_table_remove(&checker->unended, id);
    return true;
}

static RecordId find_early(const Checker *checker, OpId value)
{
    return checker->early.count > 0 ? key_table_find(&checker->early, value, 0) : NO_RECORD;
}

static OverwrittenValue *overwritten_slot(const Checker *checker, OpId value)
{
    return &checker->overwritten_values[value % OVERWRITTEN_VALUES];
}

static void bury(Checker *checker, const Alive *dead, const HistoryOp *later_start,
                 const HistoryOp *rival_end)
{
    *overwritten_slot(checker, dead->first_to_end.value) =
        (OverwrittenValue){dead->first_to_end, *later_start, *rival_end};
}

static void push_concurrent(Checker *checker, Register *key, Alive alive)
{
    ConcurrentValue *concurrent = slab_take(&checker->concurrent_values);
    *concurrent =
        (ConcurrentValue){key->last_concurrent ? key->last_concurrent->next : concurrent, alive};
    if (key->last_concurrent)
        key->last_concurrent->next = concurrent;
    key->last_concurrent = concurrent;
}

static Alive pop_oldest_concurrent(Checker *checker, Register *key)
{
    ConcurrentValue *oldest = key->last_concurrent->next;
    const Alive alive = oldest->alive;
    key->last_concurrent->next = oldest->next;
    if (oldest == key->last_concurrent)
        key->last_concurrent = NULL;
    slab_give(&checker->concurrent_values, oldest);
    return alive;
}

/* The value comes alive, and overwrites those that were alive at its latest start. */
static void sweep_first_end(Checker *checker, Register *key, OpId now, const HistoryOp *ending)
{
    OpId start = ending->value;
    HistoryOp prewarm = *ending;
    const RecordId id = find_early(checker, ending->value);
    if (id != NO_RECORD) {
        const LatestStart *latest = key_table_at(&checker->early, id);
        prewarm = latest->operation;
        start = latest->op_id;
        key_table_remove(&checker->early, id);
    }
    while (key->last_concurrent && key->last_concurrent->next->alive.since < start) {
        const Alive dead = pop_oldest_concurrent(checker, key);
        bury(checker, &dead, &prewarm, ending);
    }
    if (key->newest.since > start)
        push_concurrent(checker, key, key->newest);
    else if (key->newest.since > 0)
        bury(checker, &key->newest, &prewarm, ending);
    key->newest = (Alive){now, *ending};
}

static void sweep_end(Checker *checker, OpId now, const Step *step)
{
    Register *key =
        key_table_at(&checker->registers, key_table_ensure(&checker->registers, step->key, 0));
    if (key->newest.since == 0)
        key->acknowledged = TIME_NEVER;
    if (mark_ended(checker, step->operation.value))
        sweep_first_end(checker, key, now, &step->operation);
    if (!step->operation.is_read)
        key->acknowledged = step->operation.ended;
    key->highest_acknowledged = MAX(key->highest_acknowledged, step->version);
    if (step->is_kept)
        key->kept = MAX(key->kept, step->version);
}

static const Alive *find_alive(const Register *key, OpId value)
{
    if (key->newest.first_to_end.value == value)
        return &key->newest;
    for (const ConcurrentValue *concurrent = key->last_concurrent; concurrent;) {
        if (concurrent->alive.first_to_end.value == value)
            return &concurrent->alive;
        concurrent = concurrent->next == key->last_concurrent ? NULL : concurrent->next;
    }
    return NULL;
}

/* A read of one living value shows that the others came before it. */
static void settle_rivalry(Checker *checker, Register *key, Alive winner, const HistoryOp *read)
{
    push_concurrent(checker, key, key->newest);
    while (key->last_concurrent) {
        const Alive other = pop_oldest_concurrent(checker, key);
        if (other.since != winner.since)
            bury(checker, &other, read, &winner.first_to_end);
    }
    key->newest = winner;
}

static bool is_same(const HistoryOp *a, const HistoryOp *b)
{
    return a->value == b->value && a->began == b->began && a->node == b->node &&
           a->is_read == b->is_read;
}

static Proof prove(const Checker *checker, const Register *key, const Step *step)
{
    const HistoryOp *read = &step->operation;
    const OverwrittenValue *overwritten = overwritten_slot(checker, read->value);
    Proof proof = {.key = step->key, .is_whole = read->value == 0};
    if (read->value != 0 && overwritten->first_to_end.value == read->value) {
        proof.is_whole = true;
        proof.steps[proof.count++] = overwritten->first_to_end;
        if (!is_same(&overwritten->later_start, &overwritten->rival_end))
            proof.steps[proof.count++] = overwritten->later_start;
        proof.steps[proof.count++] = overwritten->rival_end;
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
    LatestStart *latest = key_table_at(&checker->early, id);
    latest->op_id = now;
    latest->operation = *operation;
}

/* Returns whether the read may have this value. */
static bool admit_read(Checker *checker, Register *key, OpId now, const HistoryOp *read)
{
    const Alive *alive = key ? find_alive(key, read->value) : NULL;
    if (alive && key->last_concurrent)
        settle_rivalry(checker, key, *alive, read);
    if (alive || (!key && read->value == 0))
        return true;
    if (!is_unended(checker, read->value))
        return false;
    note_start(checker, key_table_ensure(&checker->early, read->value, 0), now, read);
    return true;
}

/* By the rule of a workload's `stale_reads`, which asks less than linearizability: a read need not
 * return a write that was never acknowledged, even if an earlier read did. */
static void count_freshness(Checker *checker, const Register *key, const Step *step)
{
    const HistoryOp *read = &step->operation;
    const bool is_stale = step->version < key->highest_acknowledged;
    freshness_count(&checker->freshness, read->began - key->acknowledged, is_stale);
    if (is_stale && checker->node_timeline)
        node_timeline_add_stale_read(checker->node_timeline, read->node, read->began);
}

static void sweep_read(Checker *checker, OpId now, const Step *step)
{
    const HistoryOp *read = &step->operation;
    Register *key = key_table_get(&checker->registers, step->key, 0);
    const bool is_allowed = admit_read(checker, key, now, read);
    if (read->began < checker->violations.timeline->warmup)
        return;
    if (key)
        span_sums_add(&checker->checked_reads, read->began, 1);
    if (key && key->acknowledged != TIME_NEVER)
        count_freshness(checker, key, step);
    if (is_allowed)
        return;
    span_sums_add(&checker->violations, read->began, 1);
    if (!checker->proof.is_whole)
        checker->proof = prove(checker, key, step);
}

static void sweep(Checker *checker)
{
    RingBuffer *steps = &checker->steps;
    for (; steps->first < steps->end; steps->first++) {
        const Step *step = ring_buffer_at(steps, steps->first);
        if (step->kind == STEP_READ_IN_FLIGHT)
            return;
        if (step->kind == STEP_READ_BEGINS)
            sweep_read(checker, steps->first, step);
        else if (step->kind == STEP_ENDS)
            sweep_end(checker, steps->first, step);
        else if (step->kind == STEP_WRITE_BEGINS)
            note_start(checker, find_early(checker, steps->first), steps->first, &step->operation);
    }
}

OpId checker_begin(Checker *checker, uint64_t key, bool is_read, Time now, uint32_t node)
{
    const OpId op_id = checker->steps.end;
    Step *step = ring_buffer_push(&checker->steps);
    step->kind = is_read ? STEP_READ_IN_FLIGHT : STEP_WRITE_BEGINS;
    step->key = key;
    if (!is_read) {
        step->operation = (HistoryOp){op_id, now, TIME_NEVER, node, false};
        Unended *page =
            key_table_at(&checker->unended, key_table_ensure(&checker->unended, op_id / 64, 0));
        page->bits |= bit_of(op_id);
    }
    return op_id;
}

void checker_give_up(Checker *checker, OpId op_id, bool is_read)
{
    if (is_read)
        ((Step *)ring_buffer_at(&checker->steps, op_id))->kind = STEP_NOTHING;
    sweep(checker);
}

void checker_end_read(Checker *checker, OpId op_id, const HistoryOp *read, Version version)
{
    Step *start = ring_buffer_at(&checker->steps, op_id);
    const uint64_t key = start->key;
    start->kind = STEP_READ_BEGINS;
    start->version = version;
    start->operation = *read;
    /* A value from the future must not pass for that of a write which begins before the sweep. */
    if (read->value >= checker->steps.end)
        start->operation.value = op_id;
    if (is_unended(checker, read->value))
        *(Step *)ring_buffer_push(&checker->steps) = (Step){STEP_ENDS, false, key, 0, *read};
    sweep(checker);
}

void checker_end_write(Checker *checker, uint64_t key, const HistoryOp *write, Version version,
                       Version surviving)
{
    span_sums_add(&checker->acknowledged_writes, write->ended, 1);
    const bool is_lost = surviving < version;
    if (is_lost)
        span_sums_add(&checker->lost_writes, write->ended, 1);
    *(Step *)ring_buffer_push(&checker->steps) = (Step){STEP_ENDS, !is_lost, key, version, *write};
    sweep(checker);
}

void checker_audit(Checker *checker, Version (*surviving)(void *store, uint64_t key), void *store)
{
    const KeyTable *registers = &checker->registers;
    for (RecordId id = NO_RECORD; (id = key_table_next(registers, id)) != NO_RECORD;) {
        const Register *key = key_table_at(registers, id);
        if (surviving(store, key->record.key) < key->kept)
            span_sums_add(&checker->lost_writes, key->acknowledged, 1);
    }
}
