/* Active and idle periods that resemble those of a trace. A gap between requests counts as an idle
 * period if Poisson arrivals at the rate of the active periods would hardly ever leave one. */
#pragma once

#include "workload/workload_spec.h"

/* The longest gaps so far, in memory that does not grow with the trace. */
typedef struct LongGaps {
    GArray *gaps;
    Time too_short; /* to be among them */
    Time last;      /* request */
} LongGaps;

LongGaps long_gaps_make(void);
void long_gaps_clear(LongGaps *gaps);

/* Times start at 0, and must not fall. */
void long_gaps_add(LongGaps *gaps, Time time);

/* Its `active` is unset if the trace has no such periods. `tick` is the step of its times. */
OnOff fit_on_off(LongGaps *gaps, double requests, Time tick);
