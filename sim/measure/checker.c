#include "measure/checker.h"

enum { GRAVES = 1024 };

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
    Sighting operation;
} Step;

/* A value that a read may still return. */
typedef struct Alive {
    Ticket since;
    Sighting first_to_end;
} Alive;

/* Overlapping writes leave several. They form a ring, from the newest round to the oldest. */
typedef struct Rival {
    struct Rival *next;
    Alive alive;
} Rival;

typedef struct Register {
    Record record;
    Alive newest;
    Rival *last_rival; /* the newest of the older ones */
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
    Ticket ticket;
    Sighting operation;
} LatestStart;

typedef struct Grave {
    Sighting first_to_end;
    Sighting later_start; /* on the value that overwrote it ... */
    Sighting rival_end;   /* ... and the first to end on that */
} Grave;

void checker_open(Checker *checker, Memory *memory, const Grid *grid)
{
    *checker = (Checker){
        .violations = span_sums_make(memory, grid),
        .lost_writes = span_sums_make(memory, grid),
        .checked_reads = span_sums_make(memory, grid),
        .acknowledged_writes = span_sums_make(memory, grid),
        .steps = tape_make(memory, sizeof(Step), 1),
        .rivals = slab_make(memory, sizeof(Rival)),
        .graves = MEMORY_NEW(memory, Grave, GRAVES),
    };
    key_table_open(&checker->registers, memory, sizeof(Register));
    key_table_open(&checker->unended, memory, sizeof(Unended));
    key_table_open(&checker->early, memory, sizeof(LatestStart));
}

static uint64_t bit_of(Ticket value)
{
    return UINT64_C(1) << value % 64;
}

static bool is_unended(const Checker *checker, Ticket value)
{
    const Unended *page = key_table_get(&checker->unended, value / 64, 0);
    return page && page->bits & bit_of(value);
}

/* Returns whether this is the first end of an operation on the value. */
static bool mark_ended(Checker *checker, Ticket value)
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

static RecordId find_early(const Checker *checker, Ticket value)
{
    return checker->early.count > 0 ? key_table_find(&checker->early, value, 0) : NO_RECORD;
}

static Grave *grave_of(const Checker *checker, Ticket value)
{
    return &checker->graves[value % GRAVES];
}

static void bury(Checker *checker, const Alive *dead, const Sighting *later_start,
                 const Sighting *rival_end)
{
    *grave_of(checker, dead->first_to_end.value) =
        (Grave){dead->first_to_end, *later_start, *rival_end};
}

static void push_rival(Checker *checker, Register *key, Alive alive)
{
    Rival *rival = slab_take(&checker->rivals);
    *rival = (Rival){key->last_rival ? key->last_rival->next : rival, alive};
    if (key->last_rival)
        key->last_rival->next = rival;
    key->last_rival = rival;
}

static Alive pop_oldest_rival(Checker *checker, Register *key)
{
    Rival *oldest = key->last_rival->next;
    const Alive alive = oldest->alive;
    key->last_rival->next = oldest->next;
    if (oldest == key->last_rival)
        key->last_rival = NULL;
    slab_give(&checker->rivals, oldest);
    return alive;
}

/* The value comes alive, and overwrites those that were alive at its latest start. */
static void sweep_first_end(Checker *checker, Register *key, Ticket now, const Sighting *ending)
{
    Ticket start = ending->value;
    Sighting starter = *ending;
    const RecordId id = find_early(checker, ending->value);
    if (id != NO_RECORD) {
        const LatestStart *latest = key_table_at(&checker->early, id);
        starter = latest->operation;
        start = latest->ticket;
        key_table_remove(&checker->early, id);
    }
    while (key->last_rival && key->last_rival->next->alive.since < start) {
        const Alive dead = pop_oldest_rival(checker, key);
        bury(checker, &dead, &starter, ending);
    }
    if (key->newest.since > start)
        push_rival(checker, key, key->newest);
    else if (key->newest.since > 0)
        bury(checker, &key->newest, &starter, ending);
    key->newest = (Alive){now, *ending};
}

static void sweep_end(Checker *checker, Ticket now, const Step *step)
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

static const Alive *find_alive(const Register *key, Ticket value)
{
    if (key->newest.first_to_end.value == value)
        return &key->newest;
    for (const Rival *rival = key->last_rival; rival;) {
        if (rival->alive.first_to_end.value == value)
            return &rival->alive;
        rival = rival->next == key->last_rival ? NULL : rival->next;
    }
    return NULL;
}

/* A read of one living value shows that the others came before it. */
static void settle_rivalry(Checker *checker, Register *key, Alive winner, const Sighting *read)
{
    push_rival(checker, key, key->newest);
    while (key->last_rival) {
        const Alive other = pop_oldest_rival(checker, key);
        if (other.since != winner.since)
            bury(checker, &other, read, &winner.first_to_end);
    }
    key->newest = winner;
}

static bool is_same(const Sighting *a, const Sighting *b)
{
    return a->value == b->value && a->began == b->began && a->node == b->node &&
           a->is_read == b->is_read;
}

static Proof prove(const Checker *checker, const Register *key, const Step *step)
{
    const Sighting *read = &step->operation;
    const Grave *grave = grave_of(checker, read->value);
    Proof proof = {.key = step->key, .is_whole = read->value == 0};
    if (read->value != 0 && grave->first_to_end.value == read->value) {
        proof.is_whole = true;
        proof.steps[proof.count++] = grave->first_to_end;
        if (!is_same(&grave->later_start, &grave->rival_end))
            proof.steps[proof.count++] = grave->later_start;
        proof.steps[proof.count++] = grave->rival_end;
    } else if (key) {
        proof.steps[proof.count++] = key->newest.first_to_end;
    }
    proof.steps[proof.count++] = *read;
    return proof;
}

static void note_start(Checker *checker, RecordId id, Ticket now, const Sighting *operation)
{
    if (id == NO_RECORD)
        return;
    LatestStart *latest = key_table_at(&checker->early, id);
    latest->ticket = now;
    latest->operation = *operation;
}

/* Returns whether the read may have this value. */
static bool admit_read(Checker *checker, Register *key, Ticket now, const Sighting *read)
{
    const Alive *alive = key ? find_alive(key, read->value) : NULL;
    if (alive && key->last_rival)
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
    const Sighting *read = &step->operation;
    const bool is_stale = step->version < key->highest_acknowledged;
    freshness_count(&checker->freshness, read->began - key->acknowledged, is_stale);
    if (is_stale && checker->timeline)
        node_timeline_add_stale_read(checker->timeline, read->node, read->began);
}

static void sweep_read(Checker *checker, Ticket now, const Step *step)
{
    const Sighting *read = &step->operation;
    Register *key = key_table_get(&checker->registers, step->key, 0);
    const bool is_allowed = admit_read(checker, key, now, read);
    if (read->began < checker->violations.grid->warmup)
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
    Tape *steps = &checker->steps;
    for (; steps->first < steps->end; steps->first++) {
        const Step *step = tape_at(steps, steps->first);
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

Ticket checker_begin(Checker *checker, uint64_t key, bool is_read, Time now, uint32_t node)
{
    const Ticket ticket = checker->steps.end;
    Step *step = tape_push(&checker->steps);
    step->kind = is_read ? STEP_READ_IN_FLIGHT : STEP_WRITE_BEGINS;
    step->key = key;
    if (!is_read) {
        step->operation = (Sighting){ticket, now, TIME_NEVER, node, false};
        Unended *page =
            key_table_at(&checker->unended, key_table_ensure(&checker->unended, ticket / 64, 0));
        page->bits |= bit_of(ticket);
    }
    return ticket;
}

void checker_give_up(Checker *checker, Ticket ticket, bool is_read)
{
    if (is_read)
        ((Step *)tape_at(&checker->steps, ticket))->kind = STEP_NOTHING;
    sweep(checker);
}

void checker_end_read(Checker *checker, Ticket ticket, const Sighting *read, Version version)
{
    Step *start = tape_at(&checker->steps, ticket);
    const uint64_t key = start->key;
    start->kind = STEP_READ_BEGINS;
    start->version = version;
    start->operation = *read;
    /* A value from the future must not pass for that of a write which begins before the sweep. */
    if (read->value >= checker->steps.end)
        start->operation.value = ticket;
    if (is_unended(checker, read->value))
        *(Step *)tape_push(&checker->steps) = (Step){STEP_ENDS, false, key, 0, *read};
    sweep(checker);
}

void checker_end_write(Checker *checker, uint64_t key, const Sighting *write, Version version,
                       Version surviving)
{
    span_sums_add(&checker->acknowledged_writes, write->ended, 1);
    const bool is_lost = surviving < version;
    if (is_lost)
        span_sums_add(&checker->lost_writes, write->ended, 1);
    *(Step *)tape_push(&checker->steps) = (Step){STEP_ENDS, !is_lost, key, version, *write};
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
