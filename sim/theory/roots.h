/* Root finding in one dimension, with GSL's implementations of Brent's method and of bisection. */
#pragma once

#include <stdbool.h>

/* Returns the point between `low` and `high` at which a monotonic function crosses zero, by Brent's
 * method. If it does not cross, returns the end at which it is nearer to zero. */
double find_root(double (*function)(double x, void *context), void *context, double low,
                 double high);

typedef struct Bracket {
    double low;
    double high;
} Bracket;

/* Halves the bracket `steps` times around the point at which `is_below` turns from true to false.
 * The condition is taken to hold at `low` and to fail at `high`, and is never tested there. An
 * empty bracket is returned as it is.
 *
 * This is slower than find_root, whose result may lie on either side of the root. Use it when the
 * side matters, as it does for a bound or for a result that will be rounded up. */
Bracket bisect_bracket(bool (*is_below)(double x, const void *context), const void *context,
                       Bracket bracket, int steps);
