/* Maps the words in a trace's operation column, such as GET or HSET, to read, write and delete. */
#pragma once

#include "trace/input.h"
#include "workload/trace_spec.h"

typedef struct OperationWord {
    Text text;
    uint8_t operation; /* an Operation, or OPERATION_SKIP */
    uint8_t role;
} OperationWord;

/* The scenario's words and then the usual ones, for the caller to g_array_unref. */
GArray *operations_list(const TraceSpec *spec, TraceFormat format);

/* Looks up a word, ignoring case. Returns NULL if it is unknown. */
const OperationWord *operations_find(const GArray *words, Text word);
