/* `solve`: a search for each point of a scenario, stored as a run of the answers. */
#pragma once

#include "experiment/experiment.h"
#include "scenario/sweep/range.h"

typedef struct SolveGoal {
    Range range;
    bool is_max;
    size_t max_replications; /* for a value that stays unclear; 0 for the default */
    bool is_forced;
} SolveGoal;

/* `scenario` without any sweep of the path, checked at each of the first probes. It also settles
 * whether the range is of whole numbers. NULL after problems in `reader`, or with an error. */
const Scenario *solve_prepare(Reader *reader, const Scenario *scenario, SolveGoal *goal,
                              GError **error);

/* Takes what solve_prepare gave, and returns as experiment_run does. */
int64_t solve_run(const Scenario *scenario, const SolveGoal *goal, Results *results,
                  ThreadPoolOptions options, GError **error);
