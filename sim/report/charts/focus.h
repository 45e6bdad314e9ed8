/* Zooming in on a spike that would otherwise be a hairline. */
#pragma once

#include "report/charts/chart.h"

/* The times around the highest spike or deepest dip of each panel, if those are all brief and near
 * each other. Otherwise, or if the chart is not of steps, EXTENT_EMPTY. */
Extent chart_find_focus(const Chart *chart);
