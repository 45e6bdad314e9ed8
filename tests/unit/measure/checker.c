#include "measure/checker.h"

#include <criterion/criterion.h>

enum { MAX_OPERATIONS = 9, KEYS = 2 };

/* Times are the numbers of the starts and ends. One that was given up never ends. */
typedef struct History {
    HistoryOp operations[MAX_OPERATIONS];
    size_t count;
} History;

/* Whether the operations that are not `done` can follow in some order, given the present value. */
static bool can_be_ordered(const History *history, unsigned done, OpId value)
{
    Time first_end = TIME_NEVER;
    for (size_t i = 0; i < history->count; i++)
        if (!(done >> i & 1))
            first_end = MIN(first_end, history->operations[i].ended);
    if (first_end == TIME_NEVER)
        return true;
    for (size_t i = 0; i < history->count; i++) {
        const HistoryOp *next = &history->operations[i];
        if (!(done >> i & 1) && next->began <= first_end &&
            (!next->is_read || next->value == value) &&
            can_be_ordered(history, done | 1U << i, next->value))
            return true;
    }
    return false;
}

typedef struct Rig {
    Halt halt;
    Memory memory;
    TimeRange whole;
    Span span;
    Timeline timeline;
    Checker checker;
} Rig;

static void rig_open(Rig *rig)
{
    *rig = (Rig){.whole = {0, TIME_NEVER}};
    rig->span = (Span){NULL, &rig->whole, 1};
    rig->timeline = (Timeline){.duration = TIME_NEVER, .spans = &rig->span, .span_count = 1};
    memory_open(&rig->memory, &rig->halt, SIZE_MAX);
    checker_open(&rig->checker, &rig->memory, &rig->timeline);
}

/* Mostly one of the last few values, so that both verdicts are common. */
static OpId some_value(const History *history, Random *random)
{
    for (size_t i = history->count; i-- > 0;)
        if (!history->operations[i].is_read && random_chance(random, 0.6))
            return history->operations[i].value;
    return 0;
}

static void end_one(Checker *checker, uint64_t key, History *history, size_t index, Time now,
                    Random *random)
{
    HistoryOp *operation = &history->operations[index];
    const OpId op_id = operation->value;
    if (random_chance(random, 0.15)) {
        checker_give_up(checker, op_id, operation->is_read);
        return;
    }
    operation->ended = now;
    if (operation->is_read) {
        operation->value = some_value(history, random);
        checker_end_read(checker, op_id, operation, 0);
    } else {
        checker_end_write(checker, key, operation, 0, 0);
    }
}

static void play(Checker *checker, uint64_t first_key, History *histories, Random *random)
{
    size_t flying[KEYS * MAX_OPERATIONS];
    size_t flying_count = 0;
    const double eagerness = 0.2 + 0.6 * random_uniform(random);
    for (Time now = 0;; now++) {
        const size_t key = random_below(random, KEYS);
        History *history = &histories[key];
        if (history->count < MAX_OPERATIONS &&
            (!flying_count || random_chance(random, eagerness))) {
            const bool is_read = random_chance(random, 0.5);
            flying[flying_count++] = history->count * KEYS + key;
            history->operations[history->count++] =
                (HistoryOp){checker_begin(checker, first_key + key, is_read, now, 0), now,
                            TIME_NEVER, 0, is_read};
        } else if (flying_count > 0) {
            size_t *one = &flying[random_below(random, flying_count)];
            end_one(checker, first_key + *one % KEYS, &histories[*one % KEYS], *one / KEYS, now,
                    random);
            *one = flying[--flying_count];
        } else {
            return;
        }
    }
}

/* A proof must be a violation by itself, given the writes of the values that it reads. */
static void expect_proof_holds(const Proof *proof, const History *history)
{
    cr_assert(proof->is_whole);
    History alone = {0};
    for (size_t i = 0; i < history->count; i++) {
        HistoryOp operation = history->operations[i];
        bool is_listed = false;
        bool is_source = false;
        for (size_t step = 0; step < proof->count; step++) {
            is_listed |= proof->steps[step].began == operation.began;
            is_source |= !operation.is_read && proof->steps[step].value == operation.value;
        }
        if (!is_listed)
            operation = (HistoryOp){operation.value, 0, TIME_NEVER, 0, false};
        if (is_listed || is_source)
            alone.operations[alone.count++] = operation;
    }
    cr_assert_not(can_be_ordered(&alone, 0, 0));
}

Test(checker, agrees_with_brute_force_and_its_proofs_hold)
{
    enum { HISTORIES = 30000 };
    Rig rig;
    rig_open(&rig);
    Checker *checker = &rig.checker;
    Random random = random_stream(1, "histories");
    int violations = 0;
    for (uint64_t i = 0; i < HISTORIES; i++) {
        History histories[KEYS] = {0};
        checker->violations.scopes[SCOPE_RUN] = 0;
        checker->proof = (Proof){0};
        play(checker, i * KEYS, histories, &random);
        const bool is_linearizable =
            can_be_ordered(&histories[0], 0, 0) && can_be_ordered(&histories[1], 0, 0);
        cr_assert_eq(checker->violations.scopes[SCOPE_RUN] == 0, is_linearizable, "history %zu",
                     (size_t)i);
        violations += !is_linearizable;
        if (!is_linearizable)
            expect_proof_holds(&checker->proof, &histories[checker->proof.key % KEYS]);
    }
    cr_expect(violations > HISTORIES / 5 && violations < HISTORIES * 4 / 5, "%d", violations);
    memory_close(&rig.memory);
}

static void write_and_read(Checker *checker, Version version, Version surviving)
{
    const OpId value = checker_begin(checker, 7, false, 0, 0);
    const OpId read = checker_begin(checker, 7, true, 0, 0);
    checker_end_write(checker, 7, &(HistoryOp){.value = value}, version, surviving);
    checker_end_read(checker, read, &(HistoryOp){.value = value, .is_read = true}, 0);
}

static Version always_four(void *store, uint64_t key)
{
    (void)store;
    (void)key;
    return 4;
}

Test(checker, a_write_is_lost_if_an_earlier_one_survives_it)
{
    Rig rig;
    rig_open(&rig);
    const double *lost = &rig.checker.lost_writes.scopes[SCOPE_RUN];
    write_and_read(&rig.checker, 2, 4);
    write_and_read(&rig.checker, 6, 4);
    checker_audit(&rig.checker, always_four, NULL);
    cr_expect_eq(*lost, 1, "lost at its acknowledgement, and counted once");
    write_and_read(&rig.checker, 8, 8);
    checker_audit(&rig.checker, always_four, NULL);
    cr_expect_eq(*lost, 2, "lost afterwards");
    memory_close(&rig.memory);
}

Test(checker, memory_does_not_grow_with_the_history)
{
    Rig rig;
    rig_open(&rig);
    const size_t at_first = rig.memory.used;
    for (Version version = 2; version < 200000; version += 2)
        write_and_read(&rig.checker, version, version);
    cr_expect_eq(rig.memory.used, at_first);
    memory_close(&rig.memory);
}
