/* A sum for each span, for things that become known only after their interval has ended. */
#pragma once

#include "measure/timeline.h"

typedef struct SpanSums {
    const Timeline *timeline;
    double *scopes; /* windows and points stay 0 */
} SpanSums;

SpanSums span_sums_make(Memory *memory, const Timeline *timeline);

/* What happens during the drain counts as at the run's last instant. */
void span_sums_add(SpanSums *sums, Time at, double amount);
