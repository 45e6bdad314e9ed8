#pragma once

#include "report/comparison.h"

/* A line for each column, on one scale from zero; NULL if the series is zero in all. Each bar is
 * the highest window in its stretch of time, so that no spike is lost. */
const char *const *sparklines_make(const VariantComparison *comparison, const char *metric);
