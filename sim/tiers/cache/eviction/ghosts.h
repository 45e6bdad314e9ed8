/* S3-FIFO's ghost queue: the keys that were evicted most recently, in 9 bytes each. It starts
 * zeroed.
 *
 * It is a hash table rather than a queue. Each key's fingerprint is stored with a sequence number,
 * and the key counts as present for as long as that number is recent. A bucket that overflows
 * forgets its oldest key a little early. */
#pragma once

#include "engine/memory.h"
#include "engine/random.h"

enum { GHOST_WAYS = 8 };

typedef struct GhostBucket {
    uint32_t fingerprints[GHOST_WAYS]; /* 0 for none */
    uint32_t sequences[GHOST_WAYS];
} GhostBucket;

typedef struct GhostQueue {
    GhostBucket *buckets;
    uint64_t bucket_count;
    uint32_t sequence;
    uint32_t span; /* how many of the latest keys count as present */
} GhostQueue;

/* Remembers `key`, and from now on the last `span` keys. */
void ghosts_add(GhostQueue *ghosts, Memory *memory, uint64_t key, uint32_t span);

/* Removes the key, and returns whether it was present. */
bool ghosts_take(GhostQueue *ghosts, uint64_t key);

static inline void ghosts_prefetch(const GhostQueue *ghosts, uint64_t key)
{
    if (ghosts->buckets)
        memory_prefetch(&ghosts->buckets[scale_bits(hash_number(key), ghosts->bucket_count)]);
}
