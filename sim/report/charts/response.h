/* What the charts of a sweep and a solve share: a metric against a setting. */
#pragma once

#include "report/charts/chart.h"

/* For a chart whose panels have one trace each: draws the gates on the metric, and makes an axis
 * logarithmic if its values lie far apart. */
void response_finish(Chart *chart, const Comparison *comparison, const char *metric);
