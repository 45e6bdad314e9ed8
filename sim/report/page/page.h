/* report.html, which needs no other file and no network. */
#pragma once

#include "report/charts/chart.h"

/* `figures` has a Figure for each of the gallery's charts. */
GString *page_make(const ChartList *chart_list, const GPtrArray *figures);
