/* Closed forms for how keys and load are spread over equal nodes, under modulo placement and under
 * consistent hashing. */
#pragma once

#include <stdint.h>

/* The fewest nodes that keep each within `limit`, if `load` is shared evenly. At least 1. */
double nodes_needed(double load, double limit);

/* The busiest node's share, when one key takes `hot` and the rest are even. */
double hot_key_share(double hot, double nodes);

/* The share of keys that change node when the count of nodes does. A ring's is a mean. */
double modulo_remap(uint64_t from, uint64_t to);
double ring_remap(uint64_t from, uint64_t to);

/* For a ring with `vnodes` random points a node: the root mean square of σ ÷ μ. */
double ring_spread(double nodes, double vnodes);

/* The mean over such rings of the busiest node ÷ the mean node. */
double ring_imbalance(double nodes, double vnodes);

/* An imbalance that at most the share `chance` of such rings exceed. */
double ring_unlucky_imbalance(double nodes, double vnodes, double chance);
