/* How evenly a trace's requests arrive, and the synthetic arrivals that are most like them. */
#pragma once

#include "workload/workload_spec.h"

/* The requests in each whole window since the first. */
typedef struct WindowCounts {
    Time width;
    int64_t windows; /* that have ended */
    double current;
    double previous;
    double sum;
    double squares;
    double neighbours; /* the sum of squared steps from one window to the next */
    double max;
} WindowCounts;

typedef struct ArrivalsFit {
    double burstiness; /* the variance of a window's count over its mean; NaN for too few */
    double peak_rate;
    /* The settings: */
    double rate;
    ArrivalsSpec arrivals;
    Diurnal diurnal;
} ArrivalsFit;

/* For times from 0 to about `span`, in steps of `tick`. */
WindowCounts window_counts_make(Time span, Time tick);

/* Times must not fall. */
void window_counts_add(WindowCounts *counts, Time time, double requests);

ArrivalsFit fit_arrivals(const WindowCounts *counts, double requests, Time length);
