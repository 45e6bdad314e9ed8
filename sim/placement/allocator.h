/* Greedy token allocation, modelled on Cassandra's replication-aware allocator. Nodes join one at a
 * time. Each new point goes to the middle of the arc whose split best evens out what the nodes own,
 * including replicas. */
#pragma once

#include "placement/circle.h"

/* Replaces the positions of `points`, which must be random and grouped by node. The first
 * `replicas` nodes keep their random points. A node that had the same weight in the previous layout
 * gets the points that it had there. */
void allocator_improve(const Placement *placement, uint32_t replicas, CirclePoint *points,
                       size_t count);

/* Adds the cost of allocator_improve to the cost of a circle with this many points. */
void allocator_add_cost(LayoutCost *cost, const PlacementLayout *layout, double points);
