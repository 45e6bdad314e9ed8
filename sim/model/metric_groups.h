/* Every table of metrics, whatever a scenario contains. */
#pragma once

#include "base/arena.h"
#include "schema/metric.h"

typedef struct MetricGroup {
    const char *subject; /* "a workload" */
    const Metric *metrics;
} MetricGroup;

/* Ended by a group without metrics. */
const MetricGroup *metric_groups(Arena *arena);
