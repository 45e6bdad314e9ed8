/* The search for a CSV file's delimiter and header, below any title. */
#pragma once

#include "trace/row_layout.h"

/* Sets the delimiter of `fields`, and the layout's names, width and header. The input's `line` is
 * then the header, or the first row of a file that has none. */
bool csv_header_find(const TraceSpec *spec, Input *input, Fields *fields, RowLayout *layout);
