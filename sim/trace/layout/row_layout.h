/* Detects the layout of a trace: its format, the line at which its rows begin, its delimiter, and
 * which field holds each column. */
#pragma once

#include "trace/layout/columns.h"

typedef struct RowLayout {
    TraceFormat format;
    const LogFormat *log; /* NULL unless the format is a known log */
    RowReader *next_row;
    GPtrArray *names; /* of the fields; without a header, their numbers */
    ColumnMap columns;
    size_t width;         /* the fields that every row has, or 0 if that may vary */
    char *header;         /* the header's line, which concatenated files repeat; or NULL */
    size_t header_length; /* 0 if such a line could as well be a key */
    uint64_t lines_before_rows;
    bool is_header_guessed;
    bool lacks_key; /* see TraceSurvey */
} RowLayout;

/* Prepares `fields`, and leaves `input` before the first row. The layout needs closing even if
 * this fails. */
bool row_layout_find(const TraceSpec *spec, InputFile *input, Fields *fields, RowLayout *layout);
void row_layout_close(RowLayout *layout);

/* Returns false for a row that repeats the header. If its columns differ from those of the first
 * header, it also records a problem. */
bool row_layout_check_is_data(const TraceSpec *spec, const RowLayout *layout, const Fields *fields,
                              InputFile *input);

/* Returns the unit of time that a column's name states, or 0. */
Time row_layout_named_unit(const RowLayout *layout, TraceColumn column);
