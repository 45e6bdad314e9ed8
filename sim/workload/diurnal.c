#include "workload/diurnal.h"

#include <gsl/gsl_sf_bessel.h>
#include <math.h>

/* The curve's mean is I0(k) and its top e^k, so their ratio rises with k. */
static double sharpness_for(double peak)
{
    double low = 0;
    double high = peak * peak;
    for (int i = 0; i < 60; i++) {
        const double middle = (low + high) / 2;
        if (gsl_sf_bessel_I0_scaled(middle) * peak > 1)
            low = middle;
        else
            high = middle;
    }
    return low;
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
