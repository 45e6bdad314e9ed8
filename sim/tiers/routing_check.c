/* The checks of how a tier routes requests, which need the whole scenario. */
#include "tiers/tier_spec.h"

#include "tiers/tier.h"

static void check_hot_keys(Reader *reader, const TierSpec *tier)
{
    const Location at = value_locate(tier->source, "hot_keys");
    const Scheme *scheme = tier->placement.scheme;
    if (!tier->kind->spreads_hot_keys)
        reader_fail(reader, at, "a %s cannot spread 'hot_keys'; set that on a store or a cache",
                    tier->kind->name);
    else if (scheme->choose)
        reader_fail(reader, at,
                    "'%s' placement gives a key no one node, so 'hot_keys' has nothing to spread; "
                    "remove it, or use 'ring'",
                    scheme->name);
    if ((tier->hot_keys.split > 0) == (tier->hot_keys.replicate > 0))
        reader_fail(reader, at,
                    "'hot_keys' needs either 'split' or 'replicate'; write {top: 1, split: 10}");
    for (size_t i = 0; i < tier->keys.demand_count; i++)
        if (tier->keys.demands[i].keys->order == ORDER_MONOTONIC)
            reader_fail(
                reader, at,
                "under 'order: monotonic' no key stays hot; remove 'hot_keys', and hash the keys");
}

static void check_ejection(Reader *reader, const TierSpec *tier)
{
    const Location at = value_locate(tier->source, "eject_after");
    if (tier->kind->is_replicated)
        reader_fail(reader, at, "a %s deals with dead nodes itself; remove 'eject_after'",
                    tier->kind->name);
    else if (tier->placement.scheme->changes_at_end)
        reader_fail(
            reader, at,
            "'%s' placement cannot route around a node; remove 'eject_after', or use 'ring'",
            tier->placement.scheme->name);
}

void routing_check(Reader *reader, const TierSpec *tier)
{
    const Location at =
        value_locate(tier->source, value_get(tier->source, "placement") ? "placement" : "nodes");
    const PlacementLayout layout = {.spec = &tier->placement,
                                    .members = tier->node_list.nodes,
                                    .member_count = tier->node_list.count,
                                    .keys = &tier->keys};
    layout_check(reader, at, &layout);
    if (tier->kind->is_replicated && tier->placement.scheme->watches_load)
        reader_fail(reader, at, "a %s does not route by load, as '%s' would; use 'ring'",
                    tier->kind->name, tier->placement.scheme->name);
    if (tier->hot_keys.top > 0)
        check_hot_keys(reader, tier);
    if (tier->eject_after != TIME_NEVER)
        check_ejection(reader, tier);
}
