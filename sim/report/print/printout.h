/* A comparison as `run` and `compare` print it. */
#pragma once

#include "report/comparison.h"
#include "report/format/sheet.h"

/* Everything, for a terminal or as Markdown: the table with its differences, the decision, the
 * notes and the account. */
void printout_full(const VariantComparison *comparison, Format format, FILE *out);

/* For a terminal: the table, the notes that bear on a verdict, the decision, and `next`, which says
 * what to try. It leaves out what it can until that fits in 40 lines. */
void printout_brief(const VariantComparison *comparison, const char *next, FILE *out);
