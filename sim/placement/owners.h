/* Owners under schemes that hash a key's text, or that take long over each key. */
#pragma once

#include "placement/placement.h"

/* The most keys that a `locate` or a `hash_texts` is given at once. */
enum { OWNERS_BATCH = 128 };

/* The `owners` of a scheme that has `locate`. */
void owners_remembered(const Placement *placement, const uint64_t *keys, uint32_t *nodes,
                       size_t count);

/* How many owners a placement remembers. */
size_t owners_slot_count(const Layout *layout);
void owners_start_remembering(Placement *placement);

/* For a scheme with `hash_texts`, and up to OWNERS_BATCH keys. */
void owners_hash_keys(const Placement *placement, const uint64_t *keys, uint64_t *hashes,
                      size_t count);

/* The number that stands for a user's key under the other schemes: the one that it spells, or else
 * a hash of it. */
uint64_t owners_number_of(KeyText text);

/* Under any placement by key, for up to OWNERS_BATCH keys that are given as text. */
void owners_of_texts(const Placement *placement, const KeyText *texts, uint32_t *nodes,
                     size_t count);

/* Defines `name` as the `hash_texts` that applies `hash` to each. */
#define HASH_EACH_TEXT(name, hash)                                                                 \
    static void name(const Placement *placement, const KeyText *texts, uint64_t *hashes,           \
                     size_t count)                                                                 \
    {                                                                                              \
        (void)placement;                                                                           \
        for (size_t i = 0; i < count; i++)                                                         \
            hashes[i] = hash((const uint8_t *)texts[i].bytes, texts[i].length);                    \
    }
