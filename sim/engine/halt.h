/* Stopping a replication from any depth. All its memory belongs to one Memory, so nothing needs
 * unwinding, and the hot path carries no error codes. */
#pragma once

#include <setjmp.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef enum HaltCause {
    HALT_NONE,
    HALT_MEMORY_LIMIT, /* the scenario's `limits.memory` */
    HALT_NO_MEMORY,    /* the machine's */
    HALT_BAD_INPUT,    /* a fault that only running reveals, such as a loop that takes no time */
    HALT_INTERRUPTED,
} HaltCause;

/* How far a replication has got. Its work is counted in requests, and in steps of set-up: keys
 * added to a filter or a cache, points put on a ring and the like, each of which takes about as
 * long. */
typedef struct WorkProgress {
    _Atomic double *share; /* where it is published, from 0 to 1; optional */
    double expected_requests;
    double expected_steps;
    double steps;
    double share_of_duration;
} WorkProgress;

typedef struct Halt {
    jmp_buf landing;
    const atomic_bool *interrupt;
    WorkProgress progress;
    HaltCause cause;
    char message[1024];
} Halt;

_Noreturn void halt_now(Halt *halt, HaltCause cause);
_Noreturn void halt_bad_input(Halt *halt, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* For any loop that can run for more than a moment. */
static inline void halt_if_interrupted(Halt *halt)
{
    if (atomic_load_explicit(halt->interrupt, memory_order_relaxed))
        halt_now(halt, HALT_INTERRUPTED);
}

/* These report progress, and halt if there has been an interrupt. */
void halt_count_setup(Halt *halt, double steps);
void halt_count_time(Halt *halt, double share_of_duration);
