/* A panel's series or boxes as gnuplot's data and its `plot` command. */
#pragma once

#include "report/draw/figure.h"

/* A round figure's panel is drawn within the circle of radius 1 about the origin. */
void plot_append(GString *script, const Figure *figure, const Panel *panel);

/* For a position along a round figure's rows. */
double plot_ring_radius(const Figure *figure, double row);

/* For gnuplot's `dt`. */
const char *plot_dash(Dash dash);
