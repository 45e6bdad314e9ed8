/* Places the parts of a hot key that is split into sub-keys or replicated, under a placement by
 * key. */
#pragma once

#include "placement/placement.h"

/* Each sub-key is placed as a key of its own, so several may share a node. */
void parts_place_sub_keys(const Placement *placement, uint64_t key, uint32_t *nodes,
                          uint32_t count);

/* Copies go to the key's replicas, and share a node only once every node has one. */
void parts_place_copies(const Placement *placement, uint64_t key, uint32_t *nodes, uint32_t count);
