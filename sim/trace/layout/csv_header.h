/* Detects a CSV file's delimiter and its header row, which may be below some rows of title. */
#pragma once

#include "trace/layout/row_layout.h"

/* Sets the delimiter of `fields`, and the layout's names, width and header. The input's `line` is
 * then the header, or the first row of a file that has none. */
bool csv_header_find(const TraceSpec *spec, InputFile *input, Fields *fields, RowLayout *layout);
