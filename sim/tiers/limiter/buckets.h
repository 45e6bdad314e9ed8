/* One number for each key or source that has used a limiter lately, in 20 to 25 bytes. KeyTable
 * would take twice that, and three times while it grows. */
#pragma once

#include "engine/memory.h"
#include "engine/random.h"

typedef struct BucketSlot {
    uint64_t tag; /* a hash that no other key has; 0 if the slot is free */
    double mark;
} BucketSlot;

/* Linear probing, with the tags kept in order so that the table can grow in place. */
typedef struct Buckets {
    BucketSlot *slots;
    size_t home_count; /* some more slots follow, as probes do not wrap around */
    size_t room;       /* for new keys, until it is rebuilt */
    Memory *memory;
} Buckets;

enum { BUCKET_MAX_BYTES = 25 };

void buckets_open(Buckets *buckets, Memory *memory);

size_t buckets_slot_count(const Buckets *buckets);

/* For buckets_mark. */
double *buckets_add(Buckets *buckets, uint64_t tag, double idle);

static inline uint64_t buckets_tag(uint64_t key)
{
    return MAX(hash_number(key), 1);
}

/* Where the tag is, or belongs. */
static inline BucketSlot *buckets_seek(const Buckets *buckets, uint64_t tag)
{
    BucketSlot *slot = &buckets->slots[scale_bits(tag, buckets->home_count)];
    while (slot->tag - 1 < tag - 1)
        slot++;
    return slot;
}

/* The key's mark. All marks up to `idle` mean the same, which is what a new key has, and the
 * pointer lasts only until the next call. */
static inline double *buckets_mark(Buckets *buckets, uint64_t key, double idle)
{
    const uint64_t tag = buckets_tag(key);
    BucketSlot *slot = buckets_seek(buckets, tag);
    /* Taking the place of an idle successor keeps the order, and spares a branch that is hard to
     * predict. */
    if (((slot->tag != tag) & (slot->mark > idle)) | (buckets->room == 0))
        return buckets_add(buckets, tag, idle);
    buckets->room -= slot->tag == 0;
    slot->tag = tag;
    return &slot->mark;
}

static inline void buckets_prefetch(const Buckets *buckets, uint64_t key)
{
    memory_prefetch(&buckets->slots[scale_bits(buckets_tag(key), buckets->home_count)]);
}
