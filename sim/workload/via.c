#include "workload/via.h"

#include "cluster/visit.h"

#include <string.h>

void via_resolve(Reader *reader, WorkloadSpec *spec)
{
    const TierSpec *tier = spec->to;
    const Value *names = value_as_list(reader->arena, spec->via_names);
    if (!tier->kind->enters_anywhere && strcmp(tier->placement.scheme->name, "random") != 0)
        reader_fail(reader, names->at,
                    "'%s' placement picks the node of '%s' itself; remove 'via', or use "
                    "'placement: random'",
                    tier->placement.scheme->name, tier->name);
    if (names->count == 0)
        reader_fail(reader, names->at, "'via' lists no nodes; name some, as in [0, 1]");
    uint32_t *nodes = ARENA_NEW(reader->arena, uint32_t, names->count);
    spec->via = nodes;
    for (const Item *item = names->items; item < names->items + names->count; item++) {
        const int64_t node = node_list_find(&tier->node_list, item->value->text);
        if (node >= 0 && node < tier->node_list.initial_count)
            nodes[spec->via_count++] = (uint32_t)node;
        else
            reader_fail(reader, item->value->at,
                        "'%s' starts with no node '%s'; use a name of one, or a number below %u",
                        tier->name, value_describe(reader->arena, item->value),
                        tier->node_list.initial_count);
    }
}

/* To a workload that can reach no other, a node that has left is as good as dead. */
static void enter(Layer *layer, Frame *parent)
{
    Tier *tier = tier_of_entrance(layer->inner);
    const uint32_t node = visit_entry_node(tier, &parent->request);
    if (tier->nodes[node].is_member)
        visit_enter_node(tier, parent, node);
    else
        parent->resume(parent, &(Reply){.outcome = OUTCOME_FAILED, .at = tier_now(tier)});
}

Layer *via_open(const CallSite *site, const WorkloadSpec *spec, Tier *tier)
{
    if (spec->via_count == 0 || tier->kind->enters_anywhere)
        return &tier->entrance;
    return layer_create(site, sizeof(Layer), enter, &tier->entrance);
}
