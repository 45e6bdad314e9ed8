#include "routing/membership.h"

#include "placement/circle.h"

#include <string.h>

/* A tier's changes share this many comparisons of keys, so that many changes take no longer than a
 * few. Their mean is as precise. */
enum { KEYS_FOR_ALL_CHANGES = 8 * REMAP_MAX_KEYS, MIN_KEYS_A_CHANGE = 1024 };

static uint64_t keys_to_compare(const RouterSpec *spec)
{
    const uint64_t share = KEYS_FOR_ALL_CHANGES / MAX(spec->joins + spec->leaves, 1);
    return MIN(spec->keys->key_count, CLAMP(share, MIN_KEYS_A_CHANGE, REMAP_MAX_KEYS));
}

static bool has_changes(const RouterSpec *spec)
{
    return spec->joins + spec->leaves + spec->ejections > 0;
}

TierLayoutCost membership_expected_cost(RouterSpec spec)
{
    const LayoutCost each = layout_cost(&(PlacementLayout){.spec = spec.placement,
                                                           .members = spec.node_list.nodes,
                                                           .member_count = spec.node_list.count,
                                                           .keys = spec.keys,
                                                           .keys_recur = true});
    const double compared = spec.placement->scheme->owners ? (double)keys_to_compare(&spec) : 0;
    return (TierLayoutCost){
        .bytes = each.peak_bytes + (has_changes(&spec) ? each.outgoing_bytes : 0),
        .steps = each.steps + spec.joins * (each.steps_to_join + compared) +
                 spec.leaves * (each.steps_to_leave + compared) +
                 spec.ejections * each.steps_to_leave,
    };
}

/* A placement on the members. One `for_callers` leaves out the ejected ones, unless that leaves
 * none. */
static Placement *lay_out(const Router *router, bool for_callers)
{
    const Station *station = router->station;
    Memory *memory = station->cluster->memory;
    const NodeList *node_list = &router->spec.node_list;
    Member *members = MEMORY_NEW(memory, Member, node_list->count);
    PlacementLayout layout = {
        .spec = router->spec.placement,
        .members = members,
        .keys = router->spec.keys,
        .seed = seed_derive(station->component->seed, "layout"),
        .previous = router->whole,
        .keys_recur = true,
    };
    if (!for_callers && has_changes(&router->spec)) {
        layout.node_list = node_list->nodes;
        layout.node_list_count = node_list->count;
    }
    for (uint32_t i = 0; i < node_list->count; i++)
        if (station->nodes[i].is_member && !(for_callers && station->nodes[i].is_ejected))
            members[layout.member_count++] = node_list->nodes[i];
    const bool is_whole =
        for_callers &&
        (layout.member_count == 0 || layout.member_count == router->whole->layout.member_count);
    assert(is_whole || layout.member_count > 0);
    Placement *placement =
        is_whole ? placement_retain(router->whole) : placement_create(memory, &layout);
    memory_free(memory, members);
    return placement;
}

/* The old placement goes first, so that the two are not held at once. */
static void reroute(Router *router)
{
    g_clear_pointer(&router->placement, placement_release);
    router_set_placement(router, lay_out(router, true));
}

/* Adds a curve of this name to the journal, for drawing. It has where each arc of the hash ring
 * starts, from 0 to 1, and the index of its node. It is left out if the placement is no ring, or
 * has too many arcs to draw. */
static void record_ring(const Router *router, const char *name)
{
    /* Enough for 8 nodes of 256 points. */
    enum { MAX_ARCS = 2049 };
    if (!router->whole->scheme->is_circle)
        return;
    const Cluster *cluster = router->station->cluster;
    const Circle *circle = router->whole->state;
    CurvePoint *arcs = MEMORY_NEW(cluster->memory, CurvePoint, MAX_ARCS + 1);
    size_t arc_count = 0;
    double start = 0;
    for (const CirclePoint *point = circle->points; point <= circle->points + circle->count;
         point++) {
        const double end = MIN((double)point->position / circle->length, 1);
        const uint32_t node = circle_skip_unused(circle, point)->node;
        const bool is_new = arc_count == 0 || arcs[arc_count - 1].y != node;
        if (end > start && is_new && arc_count <= MAX_ARCS)
            arcs[arc_count++] = (CurvePoint){start, node};
        start = end;
    }
    if (arc_count <= MAX_ARCS)
        memcpy(journal_curve(cluster->journal, router->station->component->name, name, arc_count),
               arcs, arc_count * sizeof *arcs);
    memory_free(cluster->memory, arcs);
}

void membership_open(Router *router)
{
    router->whole = lay_out(router, false);
    reroute(router);
    if (router->station->cluster->is_first)
        record_ring(router, "ring");
}

void membership_change(Router *router)
{
    placement_release(router->outgoing);
    router->outgoing = router->whole;
    router->whole = lay_out(router, false);
    if (!placement_is_by_key(router->whole))
        g_clear_pointer(&router->outgoing, placement_release);
    reroute(router);
}

void membership_measure_change(Router *router)
{
    if (!router->outgoing)
        return;
    Cluster *cluster = router->station->cluster;
    const Component *tier = router->station->component;
    Random random = random_stream(tier->seed + router->change_count, "remap");
    const uint64_t keys = keys_to_compare(&router->spec);
    const Remap remap = remap_measure(router->outgoing, router->whole, keys, &random);
    if (remap.sampled)
        journal_note(cluster->journal,
                     "%s.remap_fraction and remap_needless are sampled, from %s of the %s keys.",
                     tier->name, unit_format(UNIT_COUNT, (double)keys).text,
                     unit_format(UNIT_COUNT, (double)router->spec.keys->key_count).text);
    if (cluster->is_first && router->change_count == 0)
        record_ring(router, "ring_after");
    router->changes = memory_reserve(cluster->memory, router->changes, &router->change_capacity,
                                     router->change_count, sizeof(MemberChange));
    router->changes[router->change_count++] =
        (MemberChange){.at = cluster->clock.now, .keys = remap};
}

void membership_follow_outage(Router *router, NodeRange nodes)
{
    const Station *station = router->station;
    if (router->spec.eject_after == TIME_NEVER)
        return;
    if (!router->ejects_at) {
        router->ejects_at = MEMORY_NEW(station->cluster->memory, Time, station->node_count);
        for (uint32_t node = 0; node < station->node_count; node++)
            router->ejects_at[node] = TIME_NEVER;
    }
    const Time due = time_add(station->cluster->clock.now, router->spec.eject_after);
    for (uint32_t node = nodes.first; range_has(nodes, node); node++)
        router->ejects_at[node] =
            station_node_is_up(station, node) ? TIME_NEVER : MIN(router->ejects_at[node], due);
    membership_review_ejections(router, nodes);
}

void membership_review_ejections(Router *router, NodeRange nodes)
{
    const Station *station = router->station;
    const Time now = station->cluster->clock.now;
    assert(router->ejects_at);
    bool has_changed = false;
    for (uint32_t node = nodes.first; range_has(nodes, node); node++) {
        const bool is_due = router->ejects_at[node] <= now;
        if (is_due && !station->nodes[node].is_ejected && nodes.count == 1)
            journal_event(station->cluster->journal, now, "callers route around %s/%s",
                          station->component->name, router->spec.node_list.nodes[node].name);
        has_changed |= is_due != station->nodes[node].is_ejected;
        station->nodes[node].is_ejected = is_due;
    }
    if (has_changed)
        reroute(router);
}
