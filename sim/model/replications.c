#include "model/replications.h"

#include "model/demand.h"

#include <math.h>

enum { MAX_TO_START = 200, REQUEST_BUDGET = 1000000, MANY_POINTS_DIVISOR = 10 };

/* Retries can tip a system into a collapse by chance. One that comes in one run of six is missed by
 * this many less than 3% of the time. */
enum { MIN_WITH_RETRIES = 20 };

/* A model with few requests and a costly set-up may spend this many times the budget on that. */
enum { OVERHEAD_ALLOWANCE = 10 };

static bool retries_without_limit(const CallSpec *calls)
{
    return calls->retry.attempts == UNLIMITED;
}

/* What a replication costs besides its requests, as a count of requests that take about as long. */
static double overhead(const Model *model)
{
    enum { REQUESTS_A_RESULT = 8, BYTES_A_REQUEST = 16 };
    const Timeline *timeline = &model->timeline;
    double work =
        (double)(model->catalog.count * REQUESTS_A_RESULT +
                 model->catalog.series_count * timeline->point_count + model_step_count(model)) +
        model_expected_heartbeats(model) + model_expected_setup(model);
    for (const TierSpec *tier = model->tiers; tier < model->tiers + model->tier_count; tier++)
        if (tier->kind->expected_memory)
            work += tier->kind->expected_memory(tier, 0) / BYTES_A_REQUEST;
    return work;
}

void replications_choose(Model *model, bool is_one_of_many)
{
    model->max_replications = model->replications;
    if (model->replications != REPLICATIONS_AUTO)
        return;
    double min = REPLICATIONS_MIN;
    double max = MAX_TO_START;
    for (size_t i = 0; i < model->workload_count; i++) {
        if (graph_any_edge_ever(&model->workloads[i], calls_retry))
            min = MIN_WITH_RETRIES;
        /* The requests then say nothing about the work. */
        if (graph_any_edge_ever(&model->workloads[i], retries_without_limit))
            max = MIN_WITH_RETRIES;
    }
    const double budget = is_one_of_many ? REQUEST_BUDGET / MANY_POINTS_DIVISOR : REQUEST_BUDGET;
    const double work = fmax(model_expected_requests(model), overhead(model) / OVERHEAD_ALLOWANCE);
    model->replications = (uint64_t)CLAMP(floor(budget / work), min, max);
    model->max_replications = model->replications * REPLICATIONS_GROWTH;
}
