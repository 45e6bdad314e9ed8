/* Fits synthetic arrivals to a trace by the method of moments. The index of dispersion of the
 * counts in equal windows chooses between constant, Poisson, bursty and diurnal arrivals.
 *
 * An on-off process is fitted separately, from the longest gaps between requests. A gap counts as
 * an idle period if Poisson arrivals at the rate of the active periods would hardly ever leave
 * one. */
#pragma once

#include "workload/workload_spec.h"

/* Running sums of the number of requests in each complete window. */
typedef struct ArrivalWindows {
    Time width;
    int64_t windows; /* that have ended */
    double current;
    double previous;
    double sum;
    double squares;
    double squared_differences; /* the sum of squared steps from one window to the next */
    double max;
} ArrivalWindows;

typedef struct ArrivalsFit {
    double burstiness; /* the variance of a window's count over its mean; NaN for too few */
    double peak_rate;
    /* The settings: */
    double rate;
    ArrivalsSpec arrivals;
    Diurnal diurnal;
} ArrivalsFit;

/* For times from 0 to about `span`, in steps of `tick`. */
ArrivalWindows arrival_windows_make(Time span, Time tick);

/* Times must not fall. */
void arrival_windows_add(ArrivalWindows *counts, Time time, double requests);

ArrivalsFit fit_arrivals(const ArrivalWindows *counts, double requests, Time length);

/* The longest gaps so far, in memory that does not grow with the trace. */
typedef struct LongGaps {
    GArray *gaps;
    Time too_short; /* a gap of this length or less is not kept */
    Time last;      /* the time of the last request */
} LongGaps;

LongGaps long_gaps_make(void);
void long_gaps_clear(LongGaps *gaps);

/* Times start at 0, and must not fall. */
void long_gaps_add(LongGaps *gaps, Time time);

/* The result's `active` is unset if the trace has no idle periods. `tick` is the resolution of the
 * trace's times. */
OnOff fit_on_off(LongGaps *gaps, double requests, Time tick);
