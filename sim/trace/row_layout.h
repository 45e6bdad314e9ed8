/* A trace's format, where its rows begin, what separates their fields, and which are which. */
#pragma once

#include "trace/columns.h"

typedef struct RowLayout {
    TraceFormat format;
    const LogFormat *log; /* NULL unless it is one of those */
    RowReader *next_row;
    GPtrArray *names; /* of the fields; without a header, their numbers */
    ColumnMap columns;
    size_t width; /* the fields that every row has, or 0 if that may vary */
    char *header; /* its line, which files that were joined have again further down; or NULL */
    size_t header_length; /* 0 if such a line could as well be a key */
    uint64_t lines_before_rows;
    bool is_header_guessed;
    bool lacks_key; /* see TraceSurvey */
} RowLayout;

/* Prepares `fields`, and leaves `input` before the first row. The layout needs closing even if
 * this fails. */
bool row_layout_find(const TraceSpec *spec, Input *input, Fields *fields, RowLayout *layout);
void row_layout_close(RowLayout *layout);

/* False for a row that is a header again, with a problem unless its columns are those at the top.
 */
bool row_layout_check_is_data(const TraceSpec *spec, const RowLayout *layout, const Fields *fields,
                              Input *input);

/* Of a column that holds times, as its name states it; or 0. */
Time row_layout_named_unit(const RowLayout *layout, TraceColumn column);
