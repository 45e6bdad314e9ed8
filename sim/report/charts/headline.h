/* The one result of a run that its first chart shows. */
#pragma once

#include "report/comparison.h"

/* The metric of the first gate that some variants pass and others do not; or else of the first that
 * any variant does not pass; or else of the first gate. Without gates, it is the first in the table
 * that clearly differs between variants. NULL if there is none of these. */
const char *headline_metric(const Comparison *comparison);

/* One sentence on how the variants fare in the metric, with the numbers that the table shows. */
const char *headline_finding(const Comparison *comparison, const char *metric);
