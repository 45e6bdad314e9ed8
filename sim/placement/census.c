#include "placement/census.h"

#include "base/checks.h"
#include "schema/metric.h"

#include <math.h>

/* A scheme that builds on the previous layout must see each node under the same index as before. */
static Placement *create_after(Memory *memory, const PlacementCensus *census,
                               PlacementLayout layout)
{
    const CensusPlan *plan = census->plan;
    Member *members = MEMORY_NEW(memory, Member, layout.member_count);
    layout.previous = census->placements[SIDE_BEFORE];
    layout.members = members;
    for (uint32_t node = 0; node < plan->node_count; node++)
        if (plan->nodes[node].weights[SIDE_AFTER] > 0)
            *members++ =
                (Member){node, plan->nodes[node].weights[SIDE_AFTER], plan->nodes[node].name};
    return placement_create(memory, &layout);
}

PlacementCensus *census_open(Memory *memory, const CensusPlan *plan, const PlacementSpec *spec)
{
    PlacementCensus *census = MEMORY_NEW(memory, PlacementCensus, 1);
    census->plan = plan;
    key_table_open(&census->flows, memory, sizeof(KeyFlow));
    for (size_t side = 0; side < plan->side_count; side++) {
        PlacementLayout layout = plan->layouts[side];
        layout.spec = spec;
        const bool keeps_indexes = side == SIDE_AFTER && spec->scheme->ignores_order;
        census->placements[side] = keeps_indexes ? create_after(memory, census, layout)
                                                 : placement_create(memory, &layout);
        census->indexes[side] = side == SIDE_AFTER && !keeps_indexes ? plan->indexes[side] : NULL;
        census->counts[side] = MEMORY_NEW(memory, uint64_t, plan->node_count);
    }
    return census;
}

static void place_by_load(PlacementCensus *census, size_t side, const KeyText *keys, size_t count)
{
    Placement *placement = census->placements[side];
    Balancer balancer = {.loads = census->counts[side], .total_load = census->keys};
    for (size_t i = 0; i < count; i++, balancer.total_load++) {
        census->owners[side][i] =
            placement->scheme->choose(placement, owners_number_of(keys[i]), &balancer);
        balancer.loads[census->owners[side][i]]++;
    }
}

static void place_by_key(PlacementCensus *census, size_t side, const KeyText *keys, size_t count)
{
    uint32_t *owners = census->owners[side];
    owners_of_texts(census->placements[side], keys, owners, count);
    for (size_t i = 0; census->indexes[side] && i < count; i++)
        owners[i] = census->indexes[side][owners[i]];
    for (size_t i = 0; i < count; i++)
        census->counts[side][owners[i]]++;
}

static bool is_unchanged(const CensusNode *node)
{
    return node->weights[SIDE_BEFORE] == node->weights[SIDE_AFTER];
}

static void count_move(PlacementCensus *census, uint32_t from, uint32_t to)
{
    census->moved++;
    census->needless +=
        is_unchanged(&census->plan->nodes[from]) && is_unchanged(&census->plan->nodes[to]);
    KeyFlow *flow = key_table_get(&census->flows, from, to);
    if (!flow && census->flows.count < CENSUS_MAX_FLOWS)
        flow = key_table_at(&census->flows, key_table_add(&census->flows, from, to));
    if (flow)
        flow->keys++;
}

void census_add(PlacementCensus *census, const KeyText *keys, size_t count)
{
    assert_costly(count <= OWNERS_BATCH);
    for (size_t side = 0; side < census->plan->side_count; side++) {
        if (census->placements[side]->scheme->choose)
            place_by_load(census, side, keys, count);
        else
            place_by_key(census, side, keys, count);
    }
    census->keys += count;
    for (size_t i = 0; census->plan->side_count == SIDES && i < count; i++)
        if (census->owners[SIDE_BEFORE][i] != census->owners[SIDE_AFTER][i])
            count_move(census, census->owners[SIDE_BEFORE][i], census->owners[SIDE_AFTER][i]);
}

double census_load(const PlacementCensus *census, CensusSide side, uint32_t node)
{
    const double due = (double)census->keys * census->plan->nodes[node].weights[side] /
                       census->plan->total_weights[side];
    return ratio((double)census->counts[side][node], due);
}

Evenness census_evenness(const PlacementCensus *census, CensusSide side)
{
    Evenness evenness = {0};
    double squares = 0;
    for (uint32_t node = 0; node < census->plan->node_count; node++) {
        const double load = census_load(census, side, node);
        if (isnan(load))
            continue;
        evenness.imbalance = MAX(evenness.imbalance, load);
        evenness.hottest_share =
            MAX(evenness.hottest_share, (double)census->counts[side][node] / (double)census->keys);
        squares += (load - 1) * (load - 1);
    }
    evenness.spread = sqrt(squares / census->plan->layouts[side].member_count);
    return evenness;
}
