/* One bucket of a key table's index, in the style of Swiss tables and F14. It fills half a cache
 * line, and has six slots (ways), each with a record id and a one-byte tag from the key's hash. All
 * six tags are compared at once within a 64-bit word (SWAR), so that no branch depends on which way
 * holds the key. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t RecordId;
enum { NO_RECORD = 0 };

enum { BUCKET_WAYS = 6 };

typedef struct KeyBucket {
    /* The low six bytes are the ways' tags, 0 for a free way. The top two bytes are the overflow
     * count: the number of records that found this bucket full and are stored in a later one. */
    uint64_t tags;
    RecordId ids[BUCKET_WAYS];
} KeyBucket;

/* A set of ways, as the top bit of each one's byte. */
typedef uint64_t Ways;

#define WAYS_LOW_BITS UINT64_C(0x010101010101)
#define WAYS_ALL UINT64_C(0x808080808080)
#define BUCKET_OVERFLOW_UNIT (UINT64_C(1) << 8 * BUCKET_WAYS)

static inline unsigned ways_first(Ways ways)
{
    return (unsigned)__builtin_ctzll(ways) / 8;
}

static inline uint64_t bucket_tag(uint64_t hash)
{
    return (uint8_t)hash | 0x80U;
}

/* Returns the ways that have this hash's tag. The first is always a true match, but the
 * subtraction's borrow can add a false one after it. */
static inline Ways bucket_matches(const KeyBucket *bucket, uint64_t hash)
{
    const uint64_t differences = bucket->tags ^ bucket_tag(hash) * WAYS_LOW_BITS;
    return (differences - WAYS_LOW_BITS) & ~differences & WAYS_ALL;
}

/* Returns the first id that has the hash's tag, or else the last way's, which is usually
 * NO_RECORD. */
static inline RecordId bucket_likely_id(const KeyBucket *bucket, uint64_t hash)
{
    return bucket->ids[ways_first(bucket_matches(bucket, hash) | BUCKET_OVERFLOW_UNIT / 2)];
}

static inline bool bucket_has_overflowed(const KeyBucket *bucket)
{
    return bucket->tags >= BUCKET_OVERFLOW_UNIT;
}

/* The count saturates: once it has reached its maximum it is no longer exact, and so never
 * falls. */
static inline void bucket_count_overflow(KeyBucket *bucket, int change)
{
    if (bucket->tags < -BUCKET_OVERFLOW_UNIT)
        bucket->tags += (uint64_t)change * BUCKET_OVERFLOW_UNIT;
}

/* Returns false if the bucket is full. */
static inline bool bucket_add(KeyBucket *bucket, uint64_t hash, RecordId id)
{
    const Ways free = ~bucket->tags & WAYS_ALL;
    if (free == 0)
        return false;
    const unsigned way = ways_first(free);
    bucket->tags |= bucket_tag(hash) << 8 * way;
    bucket->ids[way] = id;
    return true;
}

/* Frees the first of `ways`, if it holds `id`. */
static inline bool bucket_remove_first(KeyBucket *bucket, Ways ways, RecordId id)
{
    if (ways == 0 || bucket->ids[ways_first(ways)] != id)
        return false;
    const unsigned way = ways_first(ways);
    bucket->tags &= ~(UINT64_C(0xff) << 8 * way);
    bucket->ids[way] = NO_RECORD;
    return true;
}
