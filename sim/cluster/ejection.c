#include "cluster/ejection.h"

#include "cluster/membership.h"

static void open_ejection(Tier *tier)
{
    tier->ejects_at = MEMORY_NEW(tier_cluster(tier)->memory, Time, tier->spec.node_list.count);
    for (uint32_t node = 0; node < tier->spec.node_list.count; node++)
        tier->ejects_at[node] = TIME_NEVER;
}

void ejection_follow_outage(Tier *tier, NodeRange nodes)
{
    if (tier->spec.eject_after == TIME_NEVER)
        return;
    if (!tier->ejects_at)
        open_ejection(tier);
    const Time due = time_add(tier_now(tier), tier->spec.eject_after);
    for (uint32_t node = nodes.first; range_has(nodes, node); node++)
        tier->ejects_at[node] =
            tier_node_is_up(tier, node) ? TIME_NEVER : MIN(tier->ejects_at[node], due);
    ejection_review(tier, nodes);
}

void ejection_review(Tier *tier, NodeRange nodes)
{
    bool has_changed = false;
    for (uint32_t node = nodes.first; range_has(nodes, node); node++) {
        const bool is_due = tier->ejects_at[node] <= tier_now(tier);
        if (is_due && !tier->nodes[node].is_ejected && nodes.count == 1)
            journal_event(tier_cluster(tier)->journal, tier_now(tier), "callers route around %s/%s",
                          tier->spec.name, tier->spec.node_list.nodes[node].name);
        has_changed |= is_due != tier->nodes[node].is_ejected;
        tier->nodes[node].is_ejected = is_due;
    }
    if (has_changed)
        membership_reroute(tier);
}
