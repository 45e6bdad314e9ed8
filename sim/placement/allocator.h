/* Token allocation in the manner of Cassandra's: nodes join one at a time, and each of their
 * points goes to the middle of whichever arc most evens out what the nodes own, replicas included.
 */
#pragma once

#include "placement/circle.h"

/* Moves `points`, which come drawn at random and grouped by node. The first `replicas` nodes keep
 * theirs, and a node of the previous layout, if its weight is the same, gets back those that it had
 * there. */
void allocator_improve(const Placement *placement, uint32_t replicas, Point *points, size_t count);

/* Adds what that takes, for this many points, to the cost of a circle of them. */
void allocator_add_cost(LayoutCost *cost, const Layout *layout, double points);
