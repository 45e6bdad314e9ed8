/* An axis as it is drawn. Positions along it are linear, in the unit that its title names, so that
 * neither gnuplot nor the page has to know of units, logarithms or percentiles. */
#pragma once

#include "report/charts/chart.h"

typedef struct Tick {
    double at;
    const char *label;
} Tick;

typedef struct Ruler {
    Axis axis;
    double unit_size;   /* in base units */
    const char *suffix; /* " ms" */
    const char *title;  /* with the unit */
    double from;
    double to;
    const Tick *ticks;
    size_t tick_count;
} Ruler;

/* Ignores what the axis cannot show. */
void extent_include(Extent *extent, const Axis *axis, double value);

/* `extent` has the values that must fit, in base units. */
Ruler ruler_make(Arena *arena, const Axis *axis, Extent extent);

/* The part of a linear ruler between two positions, with ticks of its own and a title that says how
 * much of the whole it is. */
Ruler ruler_zoom(Arena *arena, const Ruler *whole, Extent range);

/* NaN for what it cannot show. */
double ruler_position(const Ruler *ruler, double value);
