/* The set of keys that reach a tier, and the traffic that is expected for them. The set is stored
 * as sorted, disjoint ranges. A key's position is its index within the set, counting from 0. */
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

/* The result points to `demands`, which must outlive it. */
KeySpace key_space_make(Arena *arena, const Demand *demands, size_t count);

/* The key at a position below `key_count`. */
uint64_t key_space_key(const KeySpace *space, uint64_t position);

/* Whether a key of the space exists yet at this time, in nanoseconds. A `set` event can add
 * keys. */
bool key_space_has_by(const KeySpace *space, uint64_t key, int64_t time);

/* The inverse of key_space_key. For a key that is not in the space, it returns false and leaves
 * `position` unchanged. */
bool key_space_find(const KeySpace *space, uint64_t key, uint64_t *position);

/* Estimates the number of distinct keys that are written in this many seconds. */
double key_space_written(const KeySpace *space, double seconds);
