/* Root finding, by GSL's implementation of Brent's method. */
#pragma once

/* Where a function that only rises or only falls crosses zero, between two points. If it does not,
 * the point at which it is nearer to zero. */
double find_root(double (*function)(double x, void *context), void *context, double low,
                 double high);
