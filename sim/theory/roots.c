#include "theory/roots.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_roots.h>
#include <math.h>

enum { MAX_STEPS = 200 };
static const double RELATIVE_TOLERANCE = 1e-11;

double find_root(double (*function)(double x, void *context), void *context, double low,
                 double high)
{
    const double at_low = function(low, context);
    const double at_high = function(high, context);
    if (!(at_low * at_high < 0))
        return fabs(at_low) <= fabs(at_high) ? low : high;

    gsl_function target = {function, context};
    gsl_root_fsolver *solver = gsl_root_fsolver_alloc(gsl_root_fsolver_brent);
    gsl_root_fsolver_set(solver, &target, low, high);
    for (int step = 0; step < MAX_STEPS && gsl_root_fsolver_iterate(solver) == GSL_SUCCESS; step++)
        if (gsl_root_test_interval(gsl_root_fsolver_x_lower(solver),
                                   gsl_root_fsolver_x_upper(solver), 0,
                                   RELATIVE_TOLERANCE) == GSL_SUCCESS)
            break;
    const double root = gsl_root_fsolver_root(solver);
    gsl_root_fsolver_free(solver);
    return root;
}
