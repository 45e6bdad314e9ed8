/* The comparison as a table: a column for each variant. */
#pragma once

#include "report/comparison.h"
#include "report/format/sheet.h"

/* For people: the settings that differ, the metrics with their differences from the baseline, a
 * sparkline, and the gates. */
Sheet *table_make(const VariantComparison *comparison);

/* Only the first `row_count` metrics and the gates; `has_context` adds the settings and the
 * sparkline. */
Sheet *table_make_brief(const VariantComparison *comparison, size_t row_count, bool has_context);

/* For programs: a row for each variant and metric, with every metric. */
void table_print_csv(const VariantComparison *comparison, FILE *out);
