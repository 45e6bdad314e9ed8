/* `start: filled` stores the most popular keys, by merging the rankings of all the workloads. */
#include "tiers/cache/start/prewarm.h"

#include <math.h>

enum { MAX_AT_ONCE = 1 << 14 };

/* One workload's most popular key that has not been proposed yet. */
typedef struct RankCursor {
    uint64_t rank;
    PrewarmCandidate next; /* its order is infinite once there is none */
} RankCursor;

/* One workload's ranks are in order already, and where everything fits no order is needed. */
static bool needs_ranking(const Prewarm *prewarm)
{
    const KeySpace *space = prewarm->space;
    return prewarm->cache->contents.policy &&
           (space->demand_count > 1 || space->demands[0].keys->celebrities.count > 0);
}

static PrewarmCandidate candidate_for(const Prewarm *prewarm, size_t demand, uint64_t key)
{
    const double reads =
        needs_ranking(prewarm) ? prewarm_key_rates(prewarm, key, prewarm->nodes.first).reads : 0;
    return (PrewarmCandidate){(float)-reads, (uint32_t)prewarm->popularities[demand].spec.size,
                              key};
}

static RankCursor cursor_at(const Prewarm *prewarm, size_t demand, uint64_t rank)
{
    const Popularity *popularity = &prewarm->popularities[demand];
    if (rank == popularity->spec.count)
        return (RankCursor){rank, {.order = INFINITY}};
    return (RankCursor){rank, candidate_for(prewarm, demand, popularity_key(popularity, rank))};
}

/* Returns false if none is left. */
static bool propose_next(Prewarm *prewarm, RankCursor *cursors)
{
    size_t best = 0;
    for (size_t i = 1; i < prewarm->space->demand_count; i++)
        if (cursors[i].next.order < cursors[best].next.order)
            best = i;
    if (isinf(cursors[best].next.order))
        return false;
    prewarm_propose(prewarm, cursors[best].next);
    cursors[best] = cursor_at(prewarm, best, cursors[best].rank + 1);
    return true;
}

void prewarm_choose_filled(Prewarm *prewarm)
{
    const size_t demands = prewarm->space->demand_count;
    RankCursor *cursors = MEMORY_NEW(prewarm->memory, RankCursor, demands);
    for (size_t i = 0; i < demands; i++) {
        const Celebrities *celebrities = &prewarm->popularities[i].spec.celebrities;
        for (size_t c = 0; c < celebrities->count; c++)
            prewarm_propose(prewarm, candidate_for(prewarm, i, celebrities->list[c].key));
        cursors[i] = cursor_at(prewarm, i, 0);
    }
    const size_t at_once = (size_t)fmin(prewarm_capacity(prewarm), MAX_AT_ONCE);
    for (bool goes_on = demands > 0; goes_on; goes_on = goes_on && prewarm_has_room(prewarm)) {
        for (size_t i = 0; goes_on && i < at_once; i++)
            goes_on = propose_next(prewarm, cursors);
        if (needs_ranking(prewarm))
            prewarm_sort(prewarm);
        prewarm_admit(prewarm);
    }
    memory_free(prewarm->memory, cursors);
}
