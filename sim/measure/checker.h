/* Judges a store by what its clients saw: whether each key behaved as one register would, how fresh
 * the reads were, and whether acknowledged writes were kept. It knows nothing of protocols.
 *
 * Every write has a value of its own, so the history is linearizable unless two values each had to
 * come before the other. The operations are swept in the order of time, just behind the oldest read
 * in flight. A value is alive from the first end of an operation on it, until another value has had
 * both a later start and an end. No read of it may start after that. */
#pragma once

#include "engine/ring_buffer.h"
#include "engine/slab.h"
#include "measure/freshness.h"
#include "measure/node_timeline.h"
#include "measure/proof.h"
#include "measure/span_sums.h"
#include "measure/versions.h"

typedef struct Checker {
    SpanSums violations;    /* reads of an overwritten value, by their start */
    SpanSums lost_writes;   /* by their acknowledgement */
    SpanSums checked_reads; /* of a key that had been written, as only those can be violations */
    SpanSums acknowledged_writes;
    Freshness freshness;
    Proof proof;
    NodeTimeline *node_timeline; /* is told of stale reads; NULL unless the owner sets it */

    RingBuffer steps;   /* that wait for the sweep */
    KeyTable registers; /* by key */
    KeyTable unended;   /* the values on which no operation has ended, 64 to a record */
    KeyTable early;     /* the latest operation to start on such a value, once it is read */
    Slab concurrent_values;
    struct OverwrittenValue
        *overwritten_values; /* of some recently overwritten values, for proofs */
} Checker;

void checker_open(Checker *checker, Memory *memory, const Timeline *timeline);

OpId checker_begin(Checker *checker, uint64_t key, bool is_read, Time now, uint32_t node);

/* Each operation then gets one of these three. A write that is given up may take effect at any
 * later time. `surviving` is the newest version that the store would now yield for the key. */
void checker_give_up(Checker *checker, OpId op_id, bool is_read);
void checker_end_read(Checker *checker, OpId op_id, const HistoryOp *read, Version version);
void checker_end_write(Checker *checker, uint64_t key, const HistoryOp *write, Version version,
                       Version surviving);

/* Once no operation is in flight, looks for the last acknowledged write of every key. */
void checker_audit(Checker *checker, Version (*surviving)(void *store, uint64_t key), void *store);
