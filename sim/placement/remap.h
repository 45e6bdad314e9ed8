/* Measures the share of keys that change owner between two placements by key. */
#pragma once

#include "placement/placement.h"

typedef struct Remap {
    double fraction; /* of the keys */
    double needless; /* of the keys, moved between nodes that are in both placements */
    bool sampled;    /* there were too many keys to try them all */
} Remap;

enum { REMAP_MAX_KEYS = 1 << 20 };

/* If there are more than `max_keys` keys, it samples that many with `random`. A node that is in
 * both placements must have the same weight in both. */
Remap remap_measure(const Placement *before, const Placement *after, uint64_t max_keys,
                    Random *random);
