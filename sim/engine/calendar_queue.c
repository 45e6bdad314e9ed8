#include "engine/calendar_queue.h"

void calendar_open(CalendarQueue *calendar, Memory *memory)
{
    *calendar = (CalendarQueue){.first_at = TIME_NEVER,
                                .entries = slab_make(memory, sizeof(BucketEntry)),
                                .sentinel.event.key = EVENT_KEY_NEVER};
}

void calendar_resize(CalendarQueue *calendar, unsigned width_bits, size_t bucket_count)
{
    assert(calendar->count == 0);
    assert(bucket_count >= 64 && (bucket_count & (bucket_count - 1)) == 0);
    calendar->width_bits = width_bits;
    if (bucket_count == calendar->bucket_count)
        return;
    Memory *memory = calendar->entries.memory;
    memory_free(memory, calendar->buckets);
    memory_free(memory, calendar->is_occupied);
    calendar->buckets = MEMORY_NEW(memory, BucketEntry *, bucket_count);
    calendar->is_occupied = MEMORY_NEW(memory, uint64_t, bucket_count / 64);
    calendar->bucket_count = bucket_count;
    for (size_t bucket = 0; bucket < bucket_count; bucket++)
        calendar->buckets[bucket] = &calendar->sentinel;
}
