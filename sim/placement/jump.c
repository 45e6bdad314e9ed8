/* Jump consistent hash (Lamping and Veach), with the arithmetic of Guava's. */
#include "placement/owners.h"

static uint32_t bucket_of(uint64_t state, uint32_t buckets)
{
    for (uint32_t bucket = 0;;) {
        state = state * UINT64_C(2862933555777941757) + 1;
        const double next = (bucket + 1) / ((double)(int64_t)((state >> 33) + 1) * 0x1p-31);
        if (next >= buckets)
            return bucket;
        bucket = (uint32_t)next;
    }
}

static void locate(const Placement *placement, const uint64_t *keys, uint32_t *nodes, size_t count)
{
    const PlacementLayout *layout = &placement->layout;
    for (size_t i = 0; i < count; i++)
        nodes[i] = layout->members[bucket_of(keys[i], layout->member_count)].node;
}

const Scheme SCHEME_JUMP = {
    .name = "jump",
    .help = "Jump consistent hash of the key's number. It is even and needs no table, but only the "
            "last node can leave.",
    .changes_at_end = true,
    .owners = owners_cached,
    .locate = locate,
};
