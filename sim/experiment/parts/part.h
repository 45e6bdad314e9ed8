/* One part of a run: every Nth replication, kept whole for a merge. */
#pragma once

#include "experiment/experiment.h"
#include "results/parts.h"

/* Returns as experiment_run does. */
int64_t part_run(const Scenario *scenario, Results *results, RunPart part,
                 ThreadPoolOptions options, GError **error);
