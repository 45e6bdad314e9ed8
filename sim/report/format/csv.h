/* A Sheet as CSV. */
#pragma once

#include "report/format/sheet.h"

/* From row `first`, where 0 is the headings. Quantities are in full and in base units, and no text
 * can pass for a formula. */
void csv_print_rows(const Sheet *sheet, size_t first, FILE *out);
