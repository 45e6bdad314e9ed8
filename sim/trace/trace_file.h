/* Parses a trace of any format into TraceRows, in the order of the file. stream.h sorts them. */
#pragma once

#include "trace/formats/json_lines.h"
#include "trace/layout/row_layout.h"

/* A callback that receives the text of each key that is not simply its own number. */
typedef struct KeyNamer {
    void (*name)(void *context, uint64_t key, Text text);
    void *context;
} KeyNamer;

typedef struct TraceFile {
    const TraceSpec *spec;
    InputFile input;
    RowLayout layout;
    Time min_time; /* an earlier row is refused, as it is too late to sort into place */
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

/* Skips to a row near this offset in an uncompressed file. Problems after that are unreliable,
 * because lines are miscounted and the offset may be within quotes. */
void trace_file_skip_to(TraceFile *file, uint64_t offset);
