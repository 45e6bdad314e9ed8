#include "workload/diurnal.h"

#include "theory/roots.h"

#include <gsl/gsl_sf_bessel.h>
#include <math.h>

/* The curve's mean is I0(k) and its top e^k, so their ratio rises with k. */
static bool is_too_flat(double sharpness, const void *peak)
{
    return gsl_sf_bessel_I0_scaled(sharpness) * *(const double *)peak > 1;
}

static double sharpness_for(double peak)
{
    enum { STEPS = 60 };
    return bisect_bracket(is_too_flat, &peak, (Bracket){0, peak * peak}, STEPS).low;
}

void diurnal_levels(double peak, double levels[DIURNAL_STEPS])
{
    const double sharpness = sharpness_for(peak);
    double total = 0;
    for (int i = 0; i < DIURNAL_STEPS; i++)
        total += levels[i] = exp(-sharpness * (1 + cos(2 * M_PI * (i + 0.5) / DIURNAL_STEPS)));
    for (int i = 0; i < DIURNAL_STEPS; i++)
        levels[i] *= DIURNAL_STEPS / total;
}

double diurnal_mean(double peak, double periods)
{
    double levels[DIURNAL_STEPS];
    diurnal_levels(peak, levels);
    double area = floor(periods);
    const double steps = (periods - area) * DIURNAL_STEPS;
    for (int i = 0; i < steps; i++)
        area += levels[i] * fmin(steps - i, 1) / DIURNAL_STEPS;
    return area / periods;
}
