/* An axis as it is drawn. Positions along it are linear, in the unit that its title names, so that
 * neither gnuplot nor the page has to know of units, logarithms or percentiles. */
#pragma once

#include "report/charts/chart.h"

typedef struct Tick {
    double at;
    const char *label;
} Tick;

typedef struct Axis {
    AxisSpec spec;
    double unit_size;   /* in base units */
    const char *suffix; /* " ms" */
    const char *title;  /* with the unit */
    double from;
    double to;
    const Tick *ticks;
    size_t tick_count;
} Axis;

/* Ignores what the axis cannot show. */
void extent_include(Extent *extent, const AxisSpec *spec, double value);

/* `extent` has the values that must fit, in base units. */
Axis axis_make(Arena *arena, const AxisSpec *spec, Extent extent);

/* The part of a linear axis between two positions, with ticks of its own and a title that says how
 * much of the whole it is. */
Axis axis_zoom(Arena *arena, const Axis *whole, Extent range);

/* NaN for what it cannot show. */
double axis_project(const Axis *axis, double value);
