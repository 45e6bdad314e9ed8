/* A workload's `rate: {file: ...}`: a recorded rate, in steps. As with a trace, whoever reads the
 * scenario supplies the file's contents. */
#pragma once

#include "workload/trace_spec.h"

typedef struct RateStep {
    Time until;
    double level; /* the rate as a multiple of the mean */
} RateStep;

/* Its first step begins at time 0, and no requests come after its last. */
typedef struct RateCurve {
    const RateStep *steps;
    size_t count;
    double mean_rate;
    double peak_rate;
    const char *description; /* of the series and units that were taken and left */
} RateCurve;

typedef struct RateCurveSpec {
    const char *file; /* NULL without a curve */
    Time per;         /* 0 if it is not given */
    const char *series;
    const char *from;
    TimeSpec times;

    /* Worked out from the file: */
    const char *path;
    const RateCurve *curve;
} RateCurveSpec;

extern const Setting RATE_CURVE_SETTINGS[];

static inline Time rate_curve_length(const RateCurve *curve)
{
    return curve->steps[curve->count - 1].until;
}

/* The step that a time lies in. After the curve's end, that is an endless one of level 0. */
RateStep rate_curve_step(const RateCurve *curve, Time time);

/* The mean level over the first `duration`. */
double rate_curve_mean(const RateCurve *curve, Time duration);
