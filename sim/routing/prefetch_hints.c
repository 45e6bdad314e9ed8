#include "routing/prefetch_hints.h"

#include <string.h>

/* Each workload has a batch under way, and the spare ones keep hints for requests that have been
 * held up. Past the maximum, workloads overwrite each other's hints. */
enum { SPARE_BATCHES = 7, MAX_BATCHES = 256 };
static_assert(MAX_BATCHES * PREFETCH_BATCH <= UINT16_MAX + 1, "an index must fit in a request");

uint32_t hints_count_for(size_t workload_count)
{
    return (uint32_t)MIN(workload_count + SPARE_BATCHES, MAX_BATCHES) * PREFETCH_BATCH;
}

PrefetchHints hints_make(const Cluster *cluster)
{
    const PrefetchHints hints = {MEMORY_NEW(cluster->memory, uint64_t, cluster->hint_count),
                                 MEMORY_NEW(cluster->memory, uint32_t, cluster->hint_count),
                                 MEMORY_NEW(cluster->memory, RecordId, cluster->hint_count)};
    hints_forget_owners(&hints, cluster);
    return hints;
}

void hints_forget_owners(const PrefetchHints *hints, const Cluster *cluster)
{
    static_assert(NO_OWNER == UINT32_MAX, "its bytes must all be alike");
    memset(hints->owners, UINT8_MAX, cluster->hint_count * sizeof *hints->owners);
}

PrefetchBatch hints_prepare(const PrefetchHints *hints, const Placement *placement, uint16_t first,
                            const uint64_t *keys, size_t count)
{
    assert(count <= PREFETCH_BATCH && first % PREFETCH_BATCH == 0);
    uint32_t *owners = hints->owners + first;
    if (placement->layout.member_count == 1) {
        const uint32_t member = placement->layout.members[0].node;
        for (size_t i = 0; i < PREFETCH_BATCH; i++)
            owners[i] = member;
    } else if (placement_is_by_key(placement)) {
        memcpy(hints->keys + first, keys, count * sizeof *keys);
        placement->scheme->owners(placement, keys, owners, count);
    } else {
        owners = NULL;
    }
    return (PrefetchBatch){keys, owners, hints->records + first, count};
}
