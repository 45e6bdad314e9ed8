#include "tiers/cache/eviction/ghosts.h"

#include <assert.h>

/* A small cache has buckets to spare, and forgets no key early. */
enum { MIN_BUCKETS = 64, KEYS_PER_BUCKET = 7 };

/* Fingerprints cannot be hashed again, so a table that has to grow starts empty. */
static void fit_span(GhostQueue *ghosts, Memory *memory)
{
    const uint64_t wanted = MAX(ghosts->span / KEYS_PER_BUCKET, MIN_BUCKETS);
    if (wanted <= ghosts->bucket_count + ghosts->bucket_count / 4)
        return;
    memory_free(memory, ghosts->buckets);
    ghosts->buckets = MEMORY_NEW(memory, GhostBucket, wanted);
    ghosts->bucket_count = wanted;
}

static uint32_t fingerprint_of(uint64_t hash)
{
    return (uint32_t)hash | 1;
}

void ghosts_add(GhostQueue *ghosts, Memory *memory, uint64_t key, uint32_t span)
{
    if (span != ghosts->span || !ghosts->buckets) {
        ghosts->span = span;
        fit_span(ghosts, memory);
    }
    assert(ghosts->buckets);
    const uint64_t hash = hash_number(key);
    GhostBucket *bucket = &ghosts->buckets[scale_bits(hash, ghosts->bucket_count)];
    /* Each slot's index is packed into the low bits of its age, so that the search has no branches.
     */
    uint64_t oldest = 0;
    for (uint32_t way = 0; way < GHOST_WAYS; way++) {
        const uint32_t age = (ghosts->sequence - bucket->sequences[way]) |
                             -(uint32_t)(bucket->fingerprints[way] == 0);
        oldest = MAX(oldest, (uint64_t)age * GHOST_WAYS + way);
    }
    bucket->fingerprints[oldest % GHOST_WAYS] = fingerprint_of(hash);
    bucket->sequences[oldest % GHOST_WAYS] = ++ghosts->sequence;
}

bool ghosts_take(GhostQueue *ghosts, uint64_t key)
{
    if (!ghosts->buckets)
        return false;
    const uint64_t hash = hash_number(key);
    GhostBucket *bucket = &ghosts->buckets[scale_bits(hash, ghosts->bucket_count)];
    for (uint32_t way = 0; way < GHOST_WAYS; way++) {
        if (bucket->fingerprints[way] == fingerprint_of(hash)) {
            bucket->fingerprints[way] = 0;
            return ghosts->sequence - bucket->sequences[way] < ghosts->span;
        }
    }
    return false;
}
