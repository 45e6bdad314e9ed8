/* A run: every replication of every variant, judged and stored. */
#pragma once

#include "experiment/cost.h"
#include "experiment/thread_pool.h"
#include "results/results.h"
#include "scenario/scenario.h"

/* Returns the run's id, or 0 with an error. Whatever had finished by then is kept. */
int64_t experiment_run(const Scenario *scenario, Results *results, ThreadPoolOptions options,
                       GError **error);

/* Its three steps, for runs of other kinds. */

int64_t experiment_begin(const Scenario *scenario, Results *results, GError **error);

bool experiment_simulate(const Scenario *scenario, Results *results, int64_t run,
                         ThreadPoolOptions options, GError **error);

/* Gives the run `status` unless there is a `failure`, which it takes over. Returns as
 * experiment_run does. */
int64_t experiment_end(Results *results, int64_t run, const char *status, GError *failure,
                       GError **error);

/* Makes a run that has no variants yet one of this scenario. */
void experiment_describe(const Scenario *scenario, Results *results, int64_t run);
