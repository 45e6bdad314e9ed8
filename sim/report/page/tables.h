/* A Sheet as HTML. Columns that would not fit across a printed page go into further tables, each of
 * which repeats the first column. */
#pragma once

#include "report/format/sheet.h"
#include "report/page/glossary.h"

/* For a sheet with a column for each variant. If it takes several tables, the baseline and the
 * variants that pass come first. */
void tables_append_variants(GString *html, const Sheet *sheet, const VariantComparison *comparison,
                            const Glossary *glossary);

/* For a sheet whose columns keep their order. */
void tables_append(GString *html, const Sheet *sheet, const Glossary *glossary);
