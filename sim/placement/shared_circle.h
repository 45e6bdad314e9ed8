/* Circles that are not built again for each change of members, which would make a rolling restart
 * take time in the square of the nodes. A large circle's points are made and sorted once, with
 * some to spare for nodes that will join. Later placements share them, and pass over those that
 * are not in use. The owners are exactly those of a circle that is built anew. */
#pragma once

#include "placement/circle.h"

/* For a scheme in which each node has a sequence of points of its own, and uses the first few. */
typedef struct PointRule {
    /* How many. The node need not be a member yet. */
    size_t (*count)(const Layout *layout, const Member *node, double total_weight);
    /* Sets the positions of the first `count`. */
    void (*draw)(const Layout *layout, const Member *node, Point *points, size_t count);
    bool count_varies; /* with the other members */
} PointRule;

size_t rule_count_points(const Layout *layout, const PointRule *rule);

/* The members' points, in their order, for the caller to memory_free. */
Point *rule_list_points(const Placement *placement, const PointRule *rule, size_t *count);

/* A `build` and a `cost` for such a scheme. */
Circle *circle_by_rule(Placement *placement, const PointRule *rule);
LayoutCost circle_cost_by_rule(const Layout *layout, const PointRule *rule);

/* For a scheme in which nodes keep their points when others leave: the previous layout's circle
 * without those that have. NULL if any has joined, or if building a new one is better. */
Circle *circle_without_leavers(Placement *placement);
