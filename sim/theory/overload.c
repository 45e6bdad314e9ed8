#include "theory/overload.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_math.h>
#include <gsl/gsl_sf_psi.h>
#include <math.h>

double bucket_max_admitted(double burst, double rate, double seconds)
{
    return burst + rate * seconds;
}

double bucket_time_to_empty(double burst, double rate, double offered)
{
    return offered > rate ? burst / (offered - rate) : INFINITY;
}

/* The missing tokens behave as the work in an M/D/1/K queue with K = `burst`. The distribution of
 * its length at departures follows from the level-crossing equations, whose terms are all positive
 * and so lose no precision. */
double bucket_admitted_share(unsigned burst, double rate, double offered)
{
    /* Beyond these, an arrival finds the bucket empty, or full, too rarely for a double to show. */
    static const double NEGLIGIBLE = 1e-18;
    static const double HEAVY_LOAD = 50;
    enum { MAX_ARRIVALS = 160 }; /* in one token's time, below that load */
    const double load = offered / rate;
    if (burst <= 1)
        return burst / (1 + load);
    if (load > HEAVY_LOAD || load < NEGLIGIBLE)
        return fmin(1, 1 / load);

    double more_than[MAX_ARRIVALS];
    for (unsigned k = 0; k < MAX_ARRIVALS; k++)
        more_than[k] = gsl_cdf_poisson_Q(k, load);
    g_autofree double *weights = g_new(double, burst);
    double total = weights[0] = 1;
    for (unsigned level = 1; level < burst && total * NEGLIGIBLE < 1; level++) {
        double upward = level <= MAX_ARRIVALS ? more_than[level - 1] : 0;
        for (unsigned jump = 1; jump < MIN(level, MAX_ARRIVALS); jump++)
            upward += weights[level - jump] * more_than[jump];
        weights[level] = upward * exp(load);
        total += weights[level];
        if (weights[level] < NEGLIGIBLE)
            break;
    }
    return 1 / (1 / total + load);
}

double fanout_slow_share(double slow_share, double calls)
{
    return -expm1(calls * log1p(-slow_share));
}

double fanout_mean_exponential(double mean, unsigned calls)
{
    return mean * (gsl_sf_psi(calls + 1.0) + M_EULER);
}

double retry_amplification(double failure, unsigned attempts)
{
    return failure < 1 ? (1 - pow(failure, attempts)) / (1 - failure) : attempts;
}
