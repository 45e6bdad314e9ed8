/* Every key of a trace, with its text and its number of requests. */
#pragma once

#include "workload/trace_spec.h"

/* Is shown all the rows on the way, in time order. */
typedef struct RowWatcher {
    void (*watch)(void *context, TraceBlock block);
    void *context;
} RowWatcher;

/* Reads the whole file. The list is in `arena`, or NULL after a problem, such as keys
 * that need over `max_bytes`. `watcher` is optional. */
const KeyList *trace_census(Reader *reader, Arena *arena, const TraceSpec *spec, uint64_t max_bytes,
                            RowWatcher watcher);
