/* Reads JSON Lines, in which each row is one object. A nested field is named by its path, such as
 * `request.uri`. */
#pragma once

#include "trace/layout/columns.h"

/* The fields that any of the next `rows` objects has, in an array that frees them. It reads further
 * for as long as one that `columns` names has not turned up. */
GPtrArray *json_lines_list_names(const TraceSpec *spec, Fields *fields, InputFile *input,
                                 size_t rows);

/* Gives the values of the Fields' `names`. One that the object lacks is empty. */
RowReader json_lines_next_row;

/* Whether the last object has no such field, or null in it. */
bool json_lines_lacks(const Fields *fields, const char *name);

/* Detects a field that first appears after the sampled rows, and that would have been chosen for a
 * column if it had been among the `names`. */
typedef struct LateFields LateFields;

LateFields *late_fields_open(const TraceSpec *spec, const GPtrArray *names);
void late_fields_close(LateFields *late);

/* Stops the input with a problem if the last object has such a field. */
bool late_fields_check(LateFields *late, const Fields *fields, InputFile *input);
