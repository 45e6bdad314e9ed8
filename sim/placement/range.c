/* Range partitioning: each node owns one run of consecutive keys. */
#include "placement/placement.h"

#include <math.h>

/* The state is the first key of each member. */
static void *build(Placement *placement)
{
    const PlacementLayout *layout = &placement->layout;
    const uint64_t key_count = layout->keys->key_count;
    const double total_weight = layout_total_weight(layout);
    uint64_t *starts = placement_alloc(placement, layout->member_count, sizeof *starts);
    placement->keeps_order = true;
    double weight_before = 0;
    for (uint32_t i = 1; key_count > 0 && i < layout->member_count; i++) {
        weight_before += layout->members[i - 1].weight;
        const uint64_t position = (uint64_t)ceil((double)key_count * weight_before / total_weight);
        starts[i] = position < key_count ? key_space_key(layout->keys, position)
                                         : key_space_key(layout->keys, key_count - 1) + 1;
    }
    return starts;
}

static void owners(const Placement *placement, const uint64_t *keys, uint32_t *nodes, size_t count)
{
    const uint64_t *starts = placement->state;
    for (size_t i = 0; i < count; i++) {
        uint32_t last = 0;
        for (uint32_t span = placement->layout.member_count; span > 1; span -= span / 2)
            last += starts[last + span / 2] <= key_number(keys[i]) ? span / 2 : 0;
        nodes[i] = placement->layout.members[last].node;
    }
}

const Scheme SCHEME_RANGE = {
    .name = "range",
    .help = "Consecutive keys in runs that follow the weights. The last node also takes every "
            "newer key, and a join or leave divides the keys anew.",
    .weighted = true,
    .needs_keys = true,
    .build = build,
    .owners = owners,
};
