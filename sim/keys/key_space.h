/* The keys that reach a tier, and the traffic that is expected for them before a run. */
#pragma once

#include "keys/demand.h"
#include "keys/key_list.h"
#include "keys/keys.h"

typedef struct KeySpace {
    const Demand *demands;
    size_t demand_count;
    const KeyRange *ranges;    /* their union over the whole run: disjoint, and in order */
    const uint64_t *positions; /* of each range's first key */
    size_t range_count;
    uint64_t key_count;
} KeySpace;

/* Keeps `demands`. */
KeySpace key_space_make(Arena *arena, const Demand *demands, size_t count);

/* The key at a position below `key_count`. */
uint64_t key_space_key(const KeySpace *space, uint64_t position);

/* Whether a key that is in the space has been so by this time, in nanoseconds. */
bool key_space_has_by(const KeySpace *space, uint64_t key, int64_t time);

/* The reverse of key_space_key. False, leaving `position` alone, for a key that is not in the
 * space. */
bool key_space_find(const KeySpace *space, uint64_t key, uint64_t *position);

/* About how many different keys are written in so many seconds. */
double key_space_written(const KeySpace *space, double seconds);
