/* The decision in plain words: which variants pass, and what each gains and costs. */
#pragma once

#include "report/comparison.h"

typedef struct Decision {
    const char *headline;
    /* Why the failing variants fail, and then the trade-offs of those that pass; ended by NULL. */
    const char *const *reasons;
} Decision;

Decision decision_make(const VariantComparison *comparison);

/* With only the main gain and costs of each variant that passes, and of no more than
 * `max_weighed` of them. */
Decision decision_make_brief(const VariantComparison *comparison, size_t max_weighed);
