/* Reads a list with one key on each line, for `place` and for a trace with `format: keys`. It skips
 * blank lines, the blanks around a key, and comments that begin with "# ". */
#pragma once

#include "keys/key_text.h"
#include "trace/formats/fields.h"

/* Reads up to `max` keys, which are valid until the next call, and returns how many. It returns 0
 * at the end of the file, and stops early at a problem. */
size_t key_lines_read(InputFile *input, KeyText *keys, size_t max);

/* One key, as a row of one field. */
RowReader key_lines_next_row;

/* Refuses a file whose first lines are those of a table, with several fields each. */
bool key_lines_check_whole(InputFile *input, Fields *fields);
