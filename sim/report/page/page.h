/* report.html, which needs no other file and no network. */
#pragma once

#include "report/charts/chart.h"

/* `figures` has a Figure for each chart in the list. */
GString *page_make(const ChartList *chart_list, const GPtrArray *figures);
