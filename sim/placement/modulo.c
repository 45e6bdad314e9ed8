/* Modulo placement, of the key's number or of its hash. */
#include "placement/placement.h"

static void modulo_owners(const Placement *placement, const uint64_t *keys, uint32_t *nodes,
                          size_t count)
{
    const PlacementLayout *layout = &placement->layout;
    for (size_t i = 0; i < count; i++)
        nodes[i] = layout->members[keys[i] % layout->member_count].node;
}

/* With this reciprocal, two multiplications give the exact remainder of a 32-bit number (Lemire,
 * Kaser and Kurz). */
static void *build_reciprocal(Placement *placement)
{
    uint64_t *reciprocal = placement_alloc(placement, 1, sizeof *reciprocal);
    *reciprocal = UINT64_MAX / placement->layout.member_count + 1;
    return reciprocal;
}

static inline uint32_t hash_modulo_owner(const Placement *placement, uint64_t key)
{
    const PlacementLayout *layout = &placement->layout;
    const uint64_t *reciprocal = placement->state;
    return layout->members[scale_bits((hash_number(key) >> 32) * *reciprocal, layout->member_count)]
        .node;
}

static void hash_modulo_owners(const Placement *placement, const uint64_t *keys, uint32_t *nodes,
                               size_t count)
{
    for (size_t i = 0; i < count; i++)
        nodes[i] = hash_modulo_owner(placement, keys[i]);
}

const Scheme SCHEME_MODULO = {
    .name = "modulo",
    .help = "The key's number modulo the count of nodes.",
    .owners = modulo_owners,
};

const Scheme SCHEME_HASH_MODULO = {
    .name = "hash-modulo",
    .help = "A hash of the key modulo the count of nodes.",
    .build = build_reciprocal,
    .owners = hash_modulo_owners,
    .owner = hash_modulo_owner,
};
