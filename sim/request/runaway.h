/* The guard against loops that would not end in any useful time. Whatever can repeat itself at a
 * pace that the scenario sets, such as a retry, counts each iteration here. Arrivals and heartbeats
 * do not, as they are counted before the run. */
#pragma once

#include "request/cluster.h"

/* For the message. */
typedef struct LoopKind {
    const char *action; /* "retried calls" */
    const char *remedy; /* "give its 'retry' a longer 'backoff'" */
} LoopKind;

/* Halts the replication if the component has run away. */
void runaway_review(Component *component, const LoopKind *kind);

static inline void runaway_count_iteration(Component *component, const LoopKind *kind)
{
    LoopCount *count = &component->loop_count;
    if (++count->iterations > count->next_review)
        runaway_review(component, kind);
}
