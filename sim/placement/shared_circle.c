#include "placement/shared_circle.h"

#include <math.h>

/* A smaller circle is not shared: it is quick to rebuild, and quicker to search without unused
 * points. */
enum { SHARED_FROM_POINTS = 8192 };
/* A circle is built anew once fewer than one point in this many is in use. */
enum { MAX_POINTS_PER_USED = 8 };

size_t rule_count_points(const PlacementLayout *layout, const PointRule *rule)
{
    const double total_weight = layout_total_weight(layout);
    size_t total = 0;
    for (uint32_t i = 0; i < layout->member_count; i++)
        total += rule->count(layout, &layout->members[i], total_weight);
    return total;
}

/* Returns the end of the points that it has added. */
static CirclePoint *add_points(const Placement *placement, const PointRule *rule,
                               const Member *node, CirclePoint *points, size_t count)
{
    rule->draw(&placement->layout, node, points, count);
    for (size_t i = 0; i < count; i++) {
        points[i].node = node->node;
        points[i].ordinal = (uint32_t)i;
    }
    halt_count_setup(placement->memory->halt, (double)count);
    return points + count;
}

CirclePoint *rule_list_points(const Placement *placement, const PointRule *rule, size_t *count)
{
    const PlacementLayout *layout = &placement->layout;
    const double total_weight = layout_total_weight(layout);
    *count = rule_count_points(layout, rule);
    CirclePoint *points = MEMORY_NEW(placement->memory, CirclePoint, *count);
    CirclePoint *end = points;
    for (const Member *member = layout->members; member < layout->members + layout->member_count;
         member++)
        end = add_points(placement, rule, member, end, rule->count(layout, member, total_weight));
    return points;
}

/* The previous layout's circle, if it is worth sharing with this many of its points in use. */
static const Circle *circle_to_share(const PlacementLayout *layout, double used)
{
    const Circle *circle = layout->previous ? layout->previous->state : NULL;
    const bool is_worth_it = circle && circle->count >= SHARED_FROM_POINTS &&
                             used * MAX_POINTS_PER_USED >= (double)circle->count &&
                             layout_node_end(layout) <= circle->node_end;
    return is_worth_it ? circle : NULL;
}

/* Every node's quota starts at 0. */
static uint32_t *give_quotas(Placement *placement, Circle *circle)
{
    uint32_t *quotas = placement_alloc(placement, circle->node_end, sizeof *quotas);
    circle->quotas = quotas;
    return quotas;
}

static Circle *borrow(Placement *placement, const Circle *original)
{
    Circle *circle = placement_alloc(placement, 1, sizeof *circle);
    *circle = *original;
    placement->shared_from = placement_retain(original->points_owner);
    return circle;
}

static bool has_enough(const Circle *circle, const PlacementLayout *layout, const PointRule *rule)
{
    const double total_weight = layout_total_weight(layout);
    for (const Member *member = layout->members; member < layout->members + layout->member_count;
         member++)
        if (rule->count(layout, member, total_weight) > circle->drawn[member->node])
            return false;
    return true;
}

static size_t with_spares(const PointRule *rule, size_t count)
{
    return rule->count_varies ? count + count / 8 + 4 : count;
}

/* Creates a circle with points for the members, and for the next nodes to join until those have
 * `used` points between them. */
static Circle *create_with_spares(Placement *placement, const PointRule *rule, size_t used)
{
    const PlacementLayout *layout = &placement->layout;
    const double total_weight = layout_total_weight(layout);
    uint32_t *drawn = placement_alloc(placement, layout->node_list_count, sizeof *drawn);
    size_t count = 0;
    size_t for_joiners = 0;
    for (uint32_t node = 0; node < layout->node_list_count; node++) {
        const bool will_join = node >= layout_node_end(layout);
        const size_t own = rule->count(layout, &layout->node_list[node], total_weight);
        for_joiners += will_join ? own : 0;
        if (will_join ? for_joiners <= used : layout_find(layout, node) >= 0)
            drawn[node] = (uint32_t)with_spares(rule, own);
        count += drawn[node];
    }
    CirclePoint *points = MEMORY_NEW(placement->memory, CirclePoint, count);
    CirclePoint *end = points;
    for (uint32_t node = 0; node < layout->node_list_count; node++)
        end = add_points(placement, rule, &layout->node_list[node], end, drawn[node]);
    Circle *circle = circle_create(placement, points, count);
    memory_free(placement->memory, points);
    circle->drawn = drawn;
    circle->node_end = layout->node_list_count;
    return circle;
}

Circle *circle_by_rule(Placement *placement, const PointRule *rule)
{
    const PlacementLayout *layout = &placement->layout;
    const size_t used = rule_count_points(layout, rule);
    const Circle *original = circle_to_share(layout, (double)used);
    Circle *circle = NULL;
    if (original && original->drawn && has_enough(original, layout, rule)) {
        circle = borrow(placement, original);
    } else if (layout->node_list && used >= SHARED_FROM_POINTS) {
        circle = create_with_spares(placement, rule, used);
    } else {
        size_t count = 0;
        CirclePoint *points = rule_list_points(placement, rule, &count);
        circle = circle_create(placement, points, count);
        memory_free(placement->memory, points);
    }

    circle->quotas = NULL;
    if (used < circle->count) {
        const double total_weight = layout_total_weight(layout);
        uint32_t *quotas = give_quotas(placement, circle);
        for (const Member *member = layout->members;
             member < layout->members + layout->member_count; member++)
            quotas[member->node] = (uint32_t)rule->count(layout, member, total_weight);
    }
    return circle;
}

LayoutCost circle_cost_by_rule(const PlacementLayout *layout, const PointRule *rule)
{
    const double points = (double)rule_count_points(layout, rule);
    const LayoutCost cost = circle_cost(points);
    if (points < SHARED_FROM_POINTS)
        return cost;
    return (LayoutCost){.peak_bytes = cost.peak_bytes, .steps = cost.steps};
}

Circle *circle_without_leavers(Placement *placement)
{
    const PlacementLayout *layout = &placement->layout;
    const Circle *previous = layout->previous ? layout->previous->state : NULL;
    if (!previous)
        return NULL;
    const double share = (double)layout->member_count / previous->points_owner->layout.member_count;
    if (!circle_to_share(layout, share * (double)previous->count))
        return NULL;
    for (uint32_t i = 0; i < layout->member_count; i++)
        if (!layout_keeps(layout, layout->members[i].node))
            return NULL;
    Circle *circle = borrow(placement, previous);
    uint32_t *quotas = give_quotas(placement, circle);
    for (uint32_t i = 0; i < layout->member_count; i++)
        quotas[layout->members[i].node] = UINT32_MAX;
    return circle;
}
