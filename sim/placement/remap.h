/* Which keys change owner between two placements by key. */
#pragma once

#include "placement/placement.h"

typedef struct Remap {
    double fraction; /* of the keys */
    double needless; /* of the keys, moved between nodes that are in both placements */
    bool sampled;    /* there were too many keys to try them all */
} Remap;

enum { REMAP_MAX_KEYS = 1 << 20 };

/* If there are over `max_keys`, `random` picks that many. A node has the same weight in both. */
Remap remap_measure(const Placement *before, const Placement *after, uint64_t max_keys,
                    Random *random);
