#include "model/graph.h"

/* Sorts the tiers by how many lie behind them, which is a topological order. Ties keep the
 * scenario's order. */
static const uint32_t *order_callers_first(Arena *arena, const TierSpec *tiers, size_t count)
{
    g_autofree size_t *depths = g_new0(size_t, count);
    size_t max_depth = 0;
    for (size_t i = 0; i < count; i++) {
        for (const TierSpec *behind = tiers[i].next; behind; behind = behind->next)
            depths[i]++;
        max_depth = MAX(max_depth, depths[i]);
    }
    assert(max_depth < count);
    uint32_t *order = ARENA_NEW(arena, uint32_t, count);
    size_t placed = 0;
    for (size_t depth = max_depth + 1; depth-- > 0;)
        for (uint32_t i = 0; i < count; i++)
            if (depths[i] == depth)
                order[placed++] = i;
    return order;
}

Graph graph_make(Arena *arena, const TierSpec *tiers, size_t tier_count,
                 const WorkloadSpec *workloads, size_t workload_count)
{
    EdgeSpec *edges = ARENA_NEW(arena, EdgeSpec, tier_count + workload_count);
    size_t count = 0;
    for (const TierSpec *tier = tiers; tier < tiers + tier_count; tier++)
        if (tier->next)
            edges[count++] = (EdgeSpec){tier->index, tier->name, tier->next, &tier->calls};
    for (const WorkloadSpec *spec = workloads; spec < workloads + workload_count; spec++)
        edges[count++] =
            (EdgeSpec){(uint32_t)tier_count + spec->index, spec->name, spec->to, &spec->calls};
    return (Graph){edges, count, order_callers_first(arena, tiers, tier_count)};
}

bool graph_reaches(const TierSpec *from, const TierSpec *tier)
{
    while (from && from != tier)
        from = from->next;
    return from != NULL;
}

const TierSpec *graph_last_tier(const TierSpec *from)
{
    while (from->next)
        from = from->next;
    return from;
}

double graph_max_branches(const WorkloadSpec *workload)
{
    double branches = 1;
    const CallSpec *calls = &workload->calls;
    for (const TierSpec *to = workload->to; to; calls = &to->calls, to = to->next)
        branches *= calls->fanout == FANOUT_ALL ? to->node_list.count : (double)calls->fanout;
    return branches;
}

bool graph_any_edge_ever(const WorkloadSpec *workload, bool (*holds)(const CallSpec *calls))
{
    WorkloadSpec own = *workload;
    size_t position = 0;
    bool has_held = holds(&own.calls);
    while (changes_step(workload->changes, &position, &own))
        has_held |= holds(&own.calls);
    for (const TierSpec *tier = workload->to; tier->next; tier = tier->next) {
        TierSpec state = *tier;
        has_held |= holds(&state.calls);
        for (position = 0; changes_step(tier->changes, &position, &state);)
            has_held |= holds(&state.calls);
    }
    return has_held;
}
