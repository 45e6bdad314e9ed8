/* JSON lines: one object a row. A field within another is named by its path, as `request.uri`. */
#pragma once

#include "trace/fields.h"

/* The fields that any of the next `rows` objects has, in an array that frees them. */
GPtrArray *json_lines_list_names(Fields *fields, Input *input, size_t rows);

/* Gives the values of the Fields' `names`. One that the object lacks is empty. */
RowReader json_lines_next_row;
