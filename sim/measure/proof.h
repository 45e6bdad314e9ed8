/* A counterexample that proves that a history is not linearizable, and its description for the
 * user. */
#pragma once

#include "engine/time.h"

#include <stdbool.h>
#include <stddef.h>

/* Numbers the starts and ends of operations. The value that a write stores is the number of its
 * start, and every key starts with the value 0. */
typedef uint64_t OpId;

/* An operation as its client saw it. */
typedef struct HistoryOp {
    OpId value;
    Time began;
    Time ended;    /* TIME_NEVER for a write that had no answer yet */
    uint32_t node; /* that the client asked */
    bool is_read;
} HistoryOp;

/* Operations on one key that no order explains. The last is a read of an overwritten value. */
typedef struct Proof {
    uint64_t key;
    HistoryOp steps[4];
    size_t count;
    bool is_whole; /* false if the value was overwritten too long ago to say by what */
} Proof;

/* `nodes` names the node of each step. The caller frees the text with g_free. */
char *proof_describe(const Proof *proof, const char *tier, const char *const *nodes);
