/* A calendar queue (Brown, 1988): a ring of buckets, each of which holds the events of one short
 * stretch of time as a sorted list.
 *
 * Unlike Brown's, it holds only the events within one turn of the ring, and refuses an event whose
 * bucket is crowded; the clock keeps those in a heap. Its buckets are so narrow that most are
 * empty, and a bitmap finds the next one that is not. It starts with no buckets. */
#pragma once

#include "engine/event.h"
#include "engine/slab.h"

typedef struct BucketEntry {
    struct BucketEntry *next;
    Event event;
} BucketEntry;

typedef struct CalendarQueue {
    Time first_at;       /* or TIME_NEVER */
    unsigned width_bits; /* a bucket spans 2^width_bits nanoseconds */
    size_t bucket_count; /* 0 or a power of two */
    BucketEntry **buckets;
    uint64_t *is_occupied; /* a bit for each bucket */
    size_t count;
    Slab entries;
    BucketEntry sentinel; /* ends every bucket's list */
} CalendarQueue;

void calendar_open(CalendarQueue *calendar, Memory *memory);

/* The calendar must be empty. `bucket_count` is a power of two, and at least 64. */
void calendar_resize(CalendarQueue *calendar, unsigned width_bits, size_t bucket_count);

static inline size_t calendar_bucket(const CalendarQueue *calendar, Time time)
{
    return (size_t)(time >> calendar->width_bits) & (calendar->bucket_count - 1);
}

/* Returns false, and does nothing, if the event is beyond the ring or its bucket is crowded. */
static inline bool calendar_push(CalendarQueue *calendar, Time now, const Event *event)
{
    enum { MAX_ENTRIES_PASSED = 8 };
    const Time at = event->key.at;
    const Time buckets_ahead = (at >> calendar->width_bits) - (now >> calendar->width_bits);
    if ((size_t)buckets_ahead >= calendar->bucket_count)
        return false;
    const size_t bucket = calendar_bucket(calendar, at);
    BucketEntry **link = &calendar->buckets[bucket];
    for (int passed = 0; event_precedes(&(*link)->event, event); link = &(*link)->next)
        if (++passed > MAX_ENTRIES_PASSED)
            return false;
    BucketEntry *added = slab_take(&calendar->entries);
    *added = (BucketEntry){*link, *event};
    *link = added;
    calendar->is_occupied[bucket / 64] |= UINT64_C(1) << bucket % 64;
    calendar->count++;
    calendar->first_at = MIN(calendar->first_at, at);
    return true;
}

static inline const Event *calendar_first(const CalendarQueue *calendar)
{
    assert_costly(calendar->count > 0);
    return &calendar->buckets[calendar_bucket(calendar, calendar->first_at)]->event;
}

/* The first bucket that has an event, from this one on. There must be one. */
static inline size_t calendar_next_occupied(const CalendarQueue *calendar, size_t bucket)
{
    uint64_t occupied = calendar->is_occupied[bucket / 64] >> bucket % 64;
    while (occupied == 0) {
        bucket = ((bucket | 63) + 1) & (calendar->bucket_count - 1);
        occupied = calendar->is_occupied[bucket / 64];
    }
    return bucket + (size_t)__builtin_ctzll(occupied);
}

static inline Event calendar_pop(CalendarQueue *calendar)
{
    const size_t bucket = calendar_bucket(calendar, calendar->first_at);
    BucketEntry *first = calendar->buckets[bucket];
    const Event event = first->event;
    assert_costly(calendar->count > 0 && event.key.at == calendar->first_at);
    calendar->buckets[bucket] = first->next;
    const bool is_emptied = first->next == &calendar->sentinel;
    calendar->is_occupied[bucket / 64] ^= (uint64_t)is_emptied << bucket % 64;
    slab_give(&calendar->entries, first);
    calendar->first_at = TIME_NEVER;
    if (--calendar->count > 0) {
        const Event *next = &calendar->buckets[calendar_next_occupied(calendar, bucket)]->event;
        calendar->first_at = next->key.at;
        actor_prefetch(next->actor);
    }
    return event;
}
