/* Finds the owners of keys under schemes that hash a key's text or are slow for each key. Keys are
 * handled in batches, and their owners are cached if keys recur. */
#pragma once

#include "placement/placement.h"

/* The most keys that a `locate` or a `hash_texts` is given at once. */
enum { OWNERS_BATCH = 128 };

/* Implements Scheme.owners for a scheme that has `locate`. */
void owners_cached(const Placement *placement, const uint64_t *keys, uint32_t *nodes, size_t count);

/* The number of slots in a placement's owner cache. */
size_t owners_slot_count(const PlacementLayout *layout);
void owners_open_cache(Placement *placement);

/* Hashes the texts of up to OWNERS_BATCH keys, under a scheme that has `hash_texts`. */
void owners_hash_keys(const Placement *placement, const uint64_t *keys, uint64_t *hashes,
                      size_t count);

/* Converts a user's key for a scheme that places numbers. A key that is a decimal number stands for
 * that number, and any other key is hashed. */
uint64_t owners_number_of(KeyText text);

/* Finds the owners of up to OWNERS_BATCH keys that are given as text, under any placement by
 * key. */
void owners_of_texts(const Placement *placement, const KeyText *texts, uint32_t *nodes,
                     size_t count);

/* Defines `name` as a Scheme.hash_texts that applies `hash` to each text. */
#define HASH_EACH_TEXT(name, hash)                                                                 \
    static void name(const Placement *placement, const KeyText *texts, uint64_t *hashes,           \
                     size_t count)                                                                 \
    {                                                                                              \
        (void)placement;                                                                           \
        for (size_t i = 0; i < count; i++)                                                         \
            hashes[i] = hash((const uint8_t *)texts[i].bytes, texts[i].length);                    \
    }
