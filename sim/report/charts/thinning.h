/* Downsamples the charts, to keep the page small. Steps get a piecewise constant approximation, and
 * heat maps the maximum of neighbouring tiles. Every spike and gap stays at its time. */
#pragma once

#include "report/charts/chart.h"

/* A step takes about 60 bytes of the page, and a tile 55. */
enum { STEP_BUDGET = 15000, TILE_BUDGET = 7000, MAX_TILES_PER_ROW = 200 };

/* Shares a budget of steps among the charts' traces, and one of tiles among their heat maps. */
void thin_charts(GPtrArray *charts);
