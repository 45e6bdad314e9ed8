/* Shares one circle's points between successive placements. Rebuilding the circle for each change
 * of members would make a rolling restart take quadratic time. So a large circle's points are made
 * and sorted once, with spare points for nodes that will join, and later placements skip the points
 * that are not in use. The owners are exactly those of a rebuilt circle. */
#pragma once

#include "placement/circle.h"

/* For a scheme in which each node has a sequence of points of its own, and uses the first few. */
typedef struct PointRule {
    /* Returns the number of points that the node uses. The node need not be a member yet. */
    size_t (*count)(const PlacementLayout *layout, const Member *node, double total_weight);
    /* Sets the positions of the first `count`. */
    void (*draw)(const PlacementLayout *layout, const Member *node, CirclePoint *points,
                 size_t count);
    bool count_varies; /* with the other members */
} PointRule;

size_t rule_count_points(const PlacementLayout *layout, const PointRule *rule);

/* The members' points, in their order, for the caller to memory_free. */
CirclePoint *rule_list_points(const Placement *placement, const PointRule *rule, size_t *count);

/* These implement Scheme.build and Scheme.cost for a scheme that has a PointRule. */
Circle *circle_by_rule(Placement *placement, const PointRule *rule);
LayoutCost circle_cost_by_rule(const PlacementLayout *layout, const PointRule *rule);

/* Returns the previous layout's circle without the nodes that have left, for a scheme in which the
 * others keep their points. Returns NULL if a node has joined, or if rebuilding is better. */
Circle *circle_without_leavers(Placement *placement);
