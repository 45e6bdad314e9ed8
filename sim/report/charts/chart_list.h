/* All the charts that a comparison calls for, ready to draw. */
#pragma once

#include "report/charts/chart.h"

/* The first is the headline. Each has data, few enough points for the page to stay small, and a
 * name that is safe for a file and differs from the others'. */
ChartList *chart_list_create(const VariantComparison *comparison);
void chart_list_destroy(ChartList *chart_list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChartList, chart_list_destroy)
