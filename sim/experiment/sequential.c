#include "experiment/sequential.h"

#include "experiment/judge.h"
#include "experiment/pipeline.h"

/* On each side. It is about three standard errors. */
static const double EARLY_TAIL = 0.001;

typedef struct Look {
    bool has_open_gate;
    bool has_failed;
} Look;

static Look look(Harvest *harvest)
{
    harvest_conclude(harvest);
    Look result = {0};
    for (size_t i = 0; i < harvest->variant->gate_count; i++) {
        const Judgement early = judge_gate(harvest, i, EARLY_TAIL);
        /* Other grounds call for a change to the scenario, and not for more of the same. */
        const bool is_statistical =
            early.ground == GROUND_INTERVAL || early.ground == GROUND_EXTREME;
        result.has_open_gate |= is_statistical && early.record.verdict == VERDICT_UNCLEAR;
        result.has_failed |= early.record.verdict == VERDICT_FAIL;
    }
    return result;
}

bool sequential_has_open_gate(Harvest *harvest)
{
    return look(harvest).has_open_gate;
}

bool sequential_has_open_verdict(Harvest *harvest)
{
    const Look result = look(harvest);
    return result.has_open_gate && !result.has_failed;
}

bool sequential_replicate(Pool *pool, Harvest *harvest, size_t count, GError **error)
{
    for (size_t added = harvest->count; harvest->count < count;) {
        while (added < count && pool_has_room(pool))
            if (!pool_add(pool, (Job){&harvest->variant->model, ++added, 0}, error))
                return false;
        g_autoptr(Replication) replication = pool_take(pool);
        if (!replication_check(replication, harvest->variant, error))
            return false;
        harvest_add(harvest, replication);
    }
    return true;
}
