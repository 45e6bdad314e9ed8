/* Cells for tables that have a row for each variant. */
#pragma once

#include "report/format/sheet.h"
#include "results/results.h"

void cells_add_verdict(Sheet *sheet, const VariantRecord *variant);

/* A metric has one column for people, and three in CSV: its mean and its interval. */
void cells_add_metric_headings(Sheet *sheet, Format format, const char *const *metrics,
                               size_t count);
void cells_add_metrics(Sheet *sheet, Format format, Results *results, const VariantRecord *variant,
                       const char *const *metrics, size_t count);
