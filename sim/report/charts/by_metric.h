/* The charts that need only a metric's name, which may have a phase. Each draws the gates on the
 * metric, and gives each variant's value as the table does. */
#pragma once

#include "report/charts/chart.h"

/* The series that the metric is read from, such as "db.rate" for "db.peak_rate@outage". */
const char *metric_series(Arena *arena, const char *metric);

/* Whether, after the warm-up, some variant's series changes by enough to see and by more than its
 * replications differ. */
bool series_changes(const VariantComparison *comparison, const char *series);

/* As the table has it, but with words such as "no recovery" in place of a dash. */
const char *describe_value(const Column *column, const char *metric);

/* What to add to a value that is within the limit of a gate that it fails, such as " but judged as
 * infinite". Otherwise it is "". */
const char *describe_judgement(const Column *column, const char *metric);

/* The metric's series over time. A workload's success is drawn with the other outcomes on top. */
Chart *chart_list_add_series(ChartList *chart_list, const char *metric);

/* A bar for each variant. */
Chart *chart_list_add_bars(ChartList *chart_list, const char *metric);

/* Whether a quantile of latency reaches the requests that timed out or never finished. Those and
 * the rejected ones are given as shares of all requests. */
static inline bool latency_is_lower_bound(double quantile, double cut_short, double rejected)
{
    return cut_short > (1 - quantile) * (1 - rejected);
}
