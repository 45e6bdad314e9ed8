/* Runs `herdsim solve`: one search for each point of a scenario. The answers are stored as an
 * ordinary run, with a variant for each. */
#pragma once

#include "experiment/experiment.h"
#include "scenario/sweep/range.h"

typedef struct SolveGoal {
    Range range;
    bool is_max;
    size_t max_replications; /* for a value that stays unclear; 0 for the default */
    bool is_forced;
} SolveGoal;

/* Returns `scenario` without any sweep of the searched path, after validating it at each value of
 * the initial grid. It also decides whether the range has only whole numbers. Returns NULL after
 * problems in `reader`, or with an error. */
const Scenario *solve_prepare(Reader *reader, const Scenario *scenario, SolveGoal *goal,
                              GError **error);

/* Takes what solve_prepare gave, and returns as experiment_run does. */
int64_t solve_run(const Scenario *scenario, const SolveGoal *goal, Results *results,
                  ThreadPoolOptions options, GError **error);
