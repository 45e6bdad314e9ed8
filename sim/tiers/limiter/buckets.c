#include "tiers/limiter/buckets.h"

#include <assert.h>

/* The chance that a run of full slots extends more than TAIL past the last home slot is below
 * 10^-40. */
enum { FIRST_HOMES = 4096, TAIL = 256 };

/* Up to here a table may stay sparse, which makes probes short and rebuilding rare. */
enum { SPARSE_HOMES = 1 << 18, SPARSE_FACTOR = 4 };

static const double MAX_LOAD_FACTOR = 0.8;
static const double GROWTH = 1.25;

void buckets_open(BucketTable *buckets, Memory *memory)
{
    *buckets = (BucketTable){.slots = MEMORY_NEW(memory, BucketSlot, TAIL), .memory = memory};
}

size_t buckets_slot_count(const BucketTable *buckets)
{
    return buckets->home_count + TAIL;
}

static size_t homes_for(size_t count)
{
    const size_t sparse = CLAMP(count * SPARSE_FACTOR, FIRST_HOMES, SPARSE_HOMES);
    return MAX(sparse, (size_t)((double)count * GROWTH / MAX_LOAD_FACTOR));
}

/* Drops the idle keys and grows the table in place. The other keys are packed against its end, and
 * then spread out again from its front. */
static void rebuild(BucketTable *buckets, double idle)
{
    const size_t old_end = buckets_slot_count(buckets);
    size_t count = 0;
    for (size_t i = 0; i < old_end; i++)
        count += buckets->slots[i].mark > idle;
    buckets->home_count = MAX(buckets->home_count, homes_for(count));
    buckets->room = (size_t)((double)buckets->home_count * MAX_LOAD_FACTOR) - count;
    if (buckets->home_count < SPARSE_HOMES)
        buckets->room = buckets->home_count / 2 - count;
    const size_t end = buckets_slot_count(buckets);
    BucketSlot *slots = memory_grow(buckets->memory, buckets->slots, end, sizeof *slots);
    buckets->slots = slots;

    size_t packed = end;
    for (size_t i = old_end; i-- > 0;) {
        const BucketSlot slot = slots[i];
        slots[i] = (BucketSlot){0};
        slots[packed - 1] = slot.mark > idle ? slot : (BucketSlot){0};
        packed -= slot.mark > idle;
    }
    for (size_t next = 0; packed < end; packed++) {
        const BucketSlot slot = slots[packed];
        slots[packed] = (BucketSlot){0};
        next = MAX(next, scale_bits(slot.tag, buckets->home_count));
        assert(next < packed);
        slots[next++] = slot;
    }
}

double *buckets_add(BucketTable *buckets, uint64_t tag, double idle)
{
    if (buckets->room == 0)
        rebuild(buckets, idle);
    BucketSlot *place = buckets_seek(buckets, tag);
    if (place->tag == tag)
        return &place->mark;
    buckets->room--;
    BucketSlot *slot = place;
    for (BucketSlot carried = {tag, 0}; carried.tag != 0; slot++) {
        const BucketSlot displaced = *slot;
        *slot = carried;
        carried = displaced;
    }
    assert(slot < buckets->slots + buckets_slot_count(buckets));
    return &place->mark;
}
