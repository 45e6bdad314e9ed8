#include "theory/roots.h"

#include <assert.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_roots.h>
#include <math.h>

enum { MAX_STEPS = 200 };
static const double RELATIVE_TOLERANCE = 1e-11;

double find_root(double (*function)(double x, void *context), void *context, double low,
                 double high)
{
    assert(low <= high);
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

typedef struct BisectionProblem {
    bool (*is_below)(double x, const void *context);
    const void *context;
    Bracket bracket;
} BisectionProblem;

/* Presents the condition as a step function, as GSL needs a change of sign between the ends. */
static double side_of_root(double x, void *context)
{
    const BisectionProblem *problem = context;
    if (x <= problem->bracket.low)
        return -1;
    if (x >= problem->bracket.high)
        return 1;
    return problem->is_below(x, problem->context) ? -1 : 1;
}

Bracket bisect_bracket(bool (*is_below)(double x, const void *context), const void *context,
                       Bracket bracket, int steps)
{
    if (!(bracket.low < bracket.high))
        return bracket;
    gsl_function target = {side_of_root, &(BisectionProblem){is_below, context, bracket}};
    gsl_root_fsolver *solver = gsl_root_fsolver_alloc(gsl_root_fsolver_bisection);
    gsl_root_fsolver_set(solver, &target, bracket.low, bracket.high);
    for (int step = 0; step < steps; step++)
        gsl_root_fsolver_iterate(solver);
    bracket = (Bracket){gsl_root_fsolver_x_lower(solver), gsl_root_fsolver_x_upper(solver)};
    gsl_root_fsolver_free(solver);
    return bracket;
}
