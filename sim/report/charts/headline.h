/* The one result of a run that its first chart shows. */
#pragma once

#include "report/comparison.h"

/* The metric of the first gate that the baseline misses and another variant passes. Failing that,
 * of the first that separates any variants, then of the first that any misses, then of the first of
 * all. Without gates, it is the first in the table that clearly differs between variants, or NULL.
 */
const char *headline_metric(const VariantComparison *comparison);

/* One sentence on how the variants fare in the metric, with the numbers that the table shows. */
const char *headline_finding(const VariantComparison *comparison, const char *metric);
