/* One cell of the comparison: a variant's metric, and its difference from another variant's. With a
 * shared seed the interval is that of a paired t test, and otherwise Welch's. */
#pragma once

#include "report/column.h"

/* The direction of a difference, as far as its confidence interval shows it. */
typedef enum Shift {
    SHIFT_UNMEASURED, /* there is no interval */
    SHIFT_NONE,
    SHIFT_UNCLEAR,
    SHIFT_UNKNOWN, /* lower bounds leave it open */
    SHIFT_UP,
    SHIFT_DOWN,
} Shift;

static inline bool shift_is_clear(Shift shift)
{
    return shift == SHIFT_UP || shift == SHIFT_DOWN;
}

typedef struct ComparisonCell {
    const MetricRecord *metric; /* NULL if the variant has no such metric */
    Estimate difference;
    Shift shift;
    bool is_bound; /* the true difference may be larger */
} ComparisonCell;

/* `value` against `reference`, of which either may be NULL. With one seed, the difference is over
 * the replications that both have, in pairs. */
ComparisonCell cell_make(const Column *column, const MetricRecord *value, const Column *other,
                         const MetricRecord *reference);
