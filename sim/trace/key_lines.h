/* Lists of keys, one on each line, as `place` and a trace with `format: keys` read them. Blank
 * lines, the blanks around a key, and comments that begin with "# " are left out. */
#pragma once

#include "keys/key_text.h"
#include "trace/fields.h"

/* Up to `max` keys, which last until the next call. 0 at the end. A problem ends them early. */
size_t key_lines_read(Input *input, KeyText *keys, size_t max);

/* One key, as a row of one field. */
RowReader key_lines_next_row;

/* Refuses a file whose first lines are those of a table, with several fields each. */
bool key_lines_check_whole(Input *input, Fields *fields);
