#include "cluster/membership.h"

#include "cluster/balancing.h"
#include "cluster/foresight.h"
#include "cluster/ring_curves.h"

/* Enough for a standard error of 0.05 percentage points. */
enum { MAX_COMPARED = 1000000 };

/* A tier's changes share this many comparisons of keys, so that many changes take no longer than a
 * few. Their mean is as precise. */
enum { KEYS_FOR_ALL_CHANGES = 8 * REMAP_MAX_KEYS, MIN_KEYS_A_CHANGE = 1024 };

static uint64_t keys_to_compare(const TierSpec *spec)
{
    const uint64_t share = KEYS_FOR_ALL_CHANGES / MAX(spec->joins + spec->leaves, 1);
    return MIN(spec->keys.key_count, CLAMP(share, MIN_KEYS_A_CHANGE, REMAP_MAX_KEYS));
}

static bool has_changes(const TierSpec *spec)
{
    return spec->joins + spec->leaves + spec->ejections > 0;
}

TierLayoutCost membership_expected_cost(const TierSpec *spec)
{
    const LayoutCost each = layout_cost(&(Layout){.spec = &spec->placement,
                                                  .members = spec->node_list.nodes,
                                                  .member_count = spec->node_list.count,
                                                  .keys = &spec->keys,
                                                  .keys_recur = true});
    const double compared = spec->placement.scheme->owners ? (double)keys_to_compare(spec) : 0;
    return (TierLayoutCost){
        .bytes = each.peak_bytes + (has_changes(spec) ? each.outgoing_bytes : 0),
        .steps = each.steps + spec->joins * (each.steps_to_join + compared) +
                 spec->leaves * (each.steps_to_leave + compared) +
                 spec->ejections * each.steps_to_leave,
    };
}

/* Of the members, without the ejected ones if it is `for_callers`. */
static Placement *lay_out(const Tier *tier, bool for_callers)
{
    const Cluster *cluster = tier_cluster(tier);
    const NodeList *node_list = &tier->spec.node_list;
    Member *members = MEMORY_NEW(cluster->memory, Member, node_list->count);
    Layout layout = {
        .spec = &tier->spec.placement,
        .members = members,
        .keys = &tier->spec.keys,
        .seed = seed_derive(tier->component.seed, "layout"),
        .previous = tier->whole,
        .keys_recur = true,
    };
    if (!for_callers && has_changes(&tier->spec)) {
        layout.node_list = node_list->nodes;
        layout.node_list_count = node_list->count;
    }
    for (uint32_t i = 0; i < node_list->count; i++)
        if (tier->nodes[i].is_member && !(for_callers && tier->nodes[i].is_ejected))
            members[layout.member_count++] = node_list->nodes[i];
    const bool is_whole = for_callers && (layout.member_count == 0 ||
                                          layout.member_count == tier->whole->layout.member_count);
    Placement *placement =
        is_whole ? placement_retain(tier->whole) : placement_create(cluster->memory, &layout);
    memory_free(cluster->memory, members);
    return placement;
}

void membership_reroute(Tier *tier)
{
    placement_release(tier->placement);
    tier->placement = lay_out(tier, true);
    tier->epoch = ++tier_cluster(tier)->last_epoch;
    foresight_forget_owners(tier);
    balancing_brief(tier);
}

void membership_open(Tier *tier)
{
    tier->whole = lay_out(tier, false);
    membership_reroute(tier);
}

static void stop_comparing(Tier *tier)
{
    placement_release(tier->outgoing);
    tier->outgoing = NULL;
}

static void record_change(Tier *tier)
{
    Cluster *cluster = tier_cluster(tier);
    Random random = random_stream(tier->component.seed + tier->change_count, "remap");
    const uint64_t keys = keys_to_compare(&tier->spec);
    const Remap remap = remap_measure(tier->outgoing, tier->whole, keys, &random);
    if (remap.sampled)
        journal_note(cluster->journal,
                     "%s.remap_fraction and remap_needless are sampled, from %s of the %s keys.",
                     tier->spec.name, unit_format(UNIT_COUNT, (double)keys).text,
                     unit_format(UNIT_COUNT, (double)tier->spec.keys.key_count).text);
    if (cluster->is_first && tier->change_count == 0)
        ring_curves_record_change(tier);
    tier->changes = memory_reserve(cluster->memory, tier->changes, &tier->change_capacity,
                                   tier->change_count, sizeof(Change));
    tier->changes[tier->change_count++] = (Change){.at = tier_now(tier), .keys = remap};
}

void membership_change(Tier *tier, NodeRange nodes, bool join)
{
    for (uint32_t i = nodes.first; range_has(nodes, i); i++)
        tier->nodes[i].is_member = join;
    tier->has_changed_nodes = true;
    if (!join && tier->kind->forget)
        tier->kind->forget(tier, nodes, 1);

    stop_comparing(tier);
    tier->outgoing = tier->whole;
    tier->whole = lay_out(tier, false);
    membership_reroute(tier);
    if (tier->kind->members_changed)
        tier->kind->members_changed(tier);
    if (placement_is_by_key(tier->placement))
        record_change(tier);
    else
        stop_comparing(tier);
}

void membership_compare(Tier *tier, uint64_t key, uint32_t owner)
{
    Change *change = &tier->changes[tier->change_count - 1];
    if (tier->placement != tier->whole)
        owner = placement_owner(tier->whole, key);
    change->moved_requests += placement_owner(tier->outgoing, key) != owner;
    if (++change->requests == MAX_COMPARED)
        stop_comparing(tier);
}
