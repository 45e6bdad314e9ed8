/* Lists every key of a trace, with its text and its number of requests, in one pass over the
 * file. */
#pragma once

#include "workload/trace_spec.h"

/* A callback that receives every block of rows during that pass, in time order. */
typedef struct RowWatcher {
    void (*watch)(void *context, TraceBlock block);
    void *context;
} RowWatcher;

/* Reads the whole file, and returns a list that is allocated in `arena`. Returns NULL after a
 * problem, such as keys that need more than `max_bytes`. `watcher` is optional. */
const KeyList *trace_count_keys(Reader *reader, Arena *arena, const TraceSpec *spec,
                                uint64_t max_bytes, RowWatcher watcher);
