/* Splits a run into parts that can be simulated on different machines, and merges them. Part I of N
 * has every Nth replication. Replications are stored whole, so that the merged results are
 * identical to those of a single run. */
#pragma once

#include "experiment/experiment.h"
#include "results/parts.h"

#include <stdatomic.h>

/* Simulates and stores one part. Returns as experiment_run does. */
int64_t part_run(const Scenario *scenario, Results *results, RunPart part,
                 ThreadPoolOptions options, GError **error);

/* `paths` ends with NULL. Nothing is written to `target` unless those databases hold each part
 * exactly once. Returns the new run's id, or 0 with an error. */
int64_t merge_parts(const char *const *paths, const char *target, const atomic_bool *interrupt,
                    GError **error);
