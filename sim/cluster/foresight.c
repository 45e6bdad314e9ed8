#include "cluster/foresight.h"

#include <string.h>

/* Bounds the memory of many workloads on a long chain of tiers. */
enum { MAX_TIERS_PREPARED = 4 };

void foresight_open(Tier *tier)
{
    const Cluster *cluster = tier_cluster(tier);
    tier->blank_foresight = MEMORY_NEW(cluster->memory, Foresight, 1);
    tier->foresights = MEMORY_NEW(cluster->memory, Foresight *, cluster->workload_count);
    for (size_t workload = 0; workload < cluster->workload_count; workload++)
        tier->foresights[workload] = tier->blank_foresight;
}

void foresight_forget_owners(Tier *tier)
{
    for (size_t workload = 0; workload < tier_cluster(tier)->workload_count; workload++)
        tier->foresights[workload]->owner_count = 0;
}

static void find_owners(const Placement *placement, Foresight *foresight, size_t count)
{
    const bool has_one_member = placement->layout.member_count == 1;
    foresight->owner_count = has_one_member || placement_is_by_key(placement) ? count : 0;
    if (has_one_member) {
        const uint32_t member = placement->layout.members[0].node;
        for (size_t i = 0; i < FORESIGHT_KEYS; i++)
            foresight->owners[i] = member;
    } else if (placement_is_by_key(placement)) {
        placement->scheme->owners(placement, foresight->keys, foresight->owners, count);
    }
}

/* A last tier with nothing to prefetch finds its owners as well for the requests that reach it. */
static bool is_worth_preparing_behind(const Tier *tier)
{
    const Tier *behind = tier->behind;
    return behind && !tier->kind->answers_most && (behind->kind->foresee || behind->behind);
}

void foresight_prepare(Tier *tier, uint16_t workload, const uint64_t *keys, size_t count)
{
    for (int depth = 0; tier && depth < MAX_TIERS_PREPARED; depth++) {
        if (tier->foresights[workload] == tier->blank_foresight)
            tier->foresights[workload] = MEMORY_NEW(tier_cluster(tier)->memory, Foresight, 1);
        Foresight *foresight = tier->foresights[workload];
        memcpy(foresight->keys, keys, count * sizeof *keys);
        find_owners(tier->placement, foresight, count);
        if (tier->kind->foresee)
            tier->kind->foresee(tier, foresight, count);
        tier = is_worth_preparing_behind(tier) ? tier->behind : NULL;
    }
}
