/* A trace's rows, in the order of the file. */
#pragma once

#include "trace/json_lines.h"
#include "trace/row_layout.h"

/* Is told the text of each key that is not its own number. */
typedef struct KeyNamer {
    void (*name)(void *context, uint64_t key, Text text);
    void *context;
} KeyNamer;

typedef struct TraceFile {
    const TraceSpec *spec;
    Input input;
    RowLayout layout;
    Time floor; /* an earlier row is refused, as it is too late to sort into place */
    uint64_t records;
    TraceOmissions omissions;
    KeyNamer namer; /* optional */
    TimeParser times;
    Time ttl_unit;
    Time duration_unit;
    bool has_rare_columns; /* any after the size */
    GArray *operations;
    GString *joined;         /* the text of a column that has two fields */
    LateFields *late_fields; /* only of JSON lines whose columns are searched for */
    Fields fields;
} TraceFile;

/* A problem is left in `input.problem`. It needs closing either way. */
void trace_file_open(TraceFile *file, const TraceSpec *spec);
void trace_file_close(TraceFile *file);

static inline bool trace_file_has(const TraceFile *file, TraceColumn column)
{
    return file->layout.columns.field[column] != NO_FIELD;
}

/* Returns fewer than `max` only at the end, or after a problem. */
size_t trace_file_read(TraceFile *file, TraceRow *rows, size_t max);

/* Goes on to a row near this byte of a file that is not compressed. Problems from there on are not
 * to be believed: lines are miscounted, and it may have landed within quotes. */
void trace_file_skip_to(TraceFile *file, uint64_t offset);
