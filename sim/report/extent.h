/* The minimum and maximum of some values. */
#pragma once

#include <math.h>

typedef struct Extent {
    double min;
    double max;
} Extent;

#define EXTENT_EMPTY ((Extent){INFINITY, -INFINITY})

/* Ignores NaN. */
static inline void extent_add(Extent *extent, double value)
{
    *extent = (Extent){fmin(extent->min, value), fmax(extent->max, value)};
}
