/* The page's diagram of the call graph. */
#pragma once

#include "report/comparison.h"

/* Who calls whom, as inline SVG: once for each different arrangement among the variants. */
void diagram_append(GString *html, const VariantComparison *comparison);
