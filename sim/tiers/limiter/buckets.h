/* A hash table with one number, the "mark" of meter.h, for each key or source that has used a
 * limiter recently. It is an ordered hash table with linear probing, and takes 20 to 25 bytes a
 * key. KeyTable would take twice that, and three times while it grows. */
#pragma once

#include "engine/memory.h"
#include "engine/random.h"

typedef struct BucketSlot {
    uint64_t tag; /* a hash that no other key has; 0 if the slot is free */
    double mark;
} BucketSlot;

/* Linear probing, with the tags kept in order so that the table can grow in place. */
typedef struct BucketTable {
    BucketSlot *slots;
    size_t home_count; /* the slots that a key can hash to; more follow, as probes do not wrap */
    size_t room;       /* for new keys, until it is rebuilt */
    Memory *memory;
} BucketTable;

enum { BUCKET_MAX_BYTES = 25 };

void buckets_open(BucketTable *buckets, Memory *memory);

size_t buckets_slot_count(const BucketTable *buckets);

/* For buckets_mark. */
double *buckets_add(BucketTable *buckets, uint64_t tag, double idle);

static inline uint64_t buckets_tag(uint64_t key)
{
    return MAX(hash_number(key), 1);
}

/* Where the tag is, or belongs. */
static inline BucketSlot *buckets_seek(const BucketTable *buckets, uint64_t tag)
{
    BucketSlot *slot = &buckets->slots[scale_bits(tag, buckets->home_count)];
    while (slot->tag - 1 < tag - 1)
        slot++;
    return slot;
}

/* The key's mark. Any mark up to `idle` means an unused bucket, and a new key gets such a mark. The
 * pointer is valid only until the next call. */
static inline double *buckets_mark(BucketTable *buckets, uint64_t key, double idle)
{
    const uint64_t tag = buckets_tag(key);
    BucketSlot *slot = buckets_seek(buckets, tag);
    /* A new key can overwrite an idle one at its position. That keeps the order, and avoids a
     * branch that is hard to predict. */
    if (((slot->tag != tag) & (slot->mark > idle)) | (buckets->room == 0))
        return buckets_add(buckets, tag, idle);
    buckets->room -= slot->tag == 0;
    slot->tag = tag;
    return &slot->mark;
}

static inline void buckets_prefetch(const BucketTable *buckets, uint64_t key)
{
    memory_prefetch(&buckets->slots[scale_bits(buckets_tag(key), buckets->home_count)]);
}
