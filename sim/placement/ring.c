/* Consistent hashing. */
#include "placement/tokens.h"

#include <math.h>

typedef enum RingHash { HASH_MIXED, HASH_NONE } RingHash;

typedef struct RingOptions {
    TokenOptions points;
    RingHash hash;
} RingOptions;

static const char *const HASHES[] = {"mixed", "none", NULL};

static const Setting SETTINGS[] = {
    SETTING_VNODES,
    {SETTING(TokenOptions, total_points, "total_points", TYPE_COUNT), .min = 1,
     .max = CIRCLE_MAX_POINTS,
     .help = "Points in all, shared out by weight, so that every node's count changes when one "
             "joins or leaves."},
    SETTING_ALLOCATE_FOR,
    {SETTING(TokenOptions, tokens, "tokens", TYPE_VALUE),
     .help = "Each node's points, as `{A: [100, 600], B: 300}`, with `hash: none`. Nodes that "
             "join need theirs too."},
    {SETTING(RingOptions, hash, "hash", TYPE_CHOICE), .default_text = "mixed", .choices = HASHES,
     .help = "Under `none` a key's number is its position among the `tokens`."},
    {0},
};

static bool check(Reader *reader, Location at, const PlacementLayout *layout)
{
    const RingOptions *options = (const void *)layout->spec->options;
    if (options->points.tokens && options->hash != HASH_NONE)
        return reader_fail(reader, at,
                           "'tokens' are key numbers, which a hash would lose; add 'hash: none'");
    if (!options->points.tokens && options->hash == HASH_NONE)
        return reader_fail(reader, at,
                           "'hash: none' needs 'tokens'; add them, as {A: [100, 600], B: 300}");
    return tokens_check(reader, at, layout, TOKENS_UNSIGNED);
}

typedef struct PlainRing {
    Circle circle;
    uint64_t last_token;
    unsigned stretch; /* in bits, so that small tokens still spread over the circle's sectors */
} PlainRing;

static PlainRing *build_plain(Placement *placement)
{
    PlainRing *ring = placement_alloc(placement, 1, sizeof *ring);
    size_t count = 0;
    CirclePoint *points = tokens_list(placement, TOKENS_UNSIGNED, &count);
    for (size_t i = 0; i < count; i++)
        ring->last_token = MAX(ring->last_token, points[i].position);
    ring->stretch = 64 - g_bit_storage(ring->last_token);
    for (size_t i = 0; i < count; i++)
        points[i].position <<= ring->stretch;
    ring->circle = *circle_create(placement, points, count);
    memory_free(placement->memory, points);

    const KeySpace *keys = placement->layout.keys;
    const uint64_t keys_end =
        keys->key_count > 0 ? key_space_key(keys, keys->key_count - 1) + 1 : 1;
    ring->circle.length = ldexp((double)MAX(keys_end, ring->last_token), (int)ring->stretch);
    placement->keeps_order = true;
    return ring;
}

static void *build(Placement *placement)
{
    const RingOptions *options = placement_options(placement);
    if (options->hash == HASH_NONE)
        return build_plain(placement);
    return tokens_circle(placement, TOKENS_UNSIGNED);
}

static uint64_t plain_position(const PlainRing *ring, uint64_t key)
{
    return key_number(key) > ring->last_token ? 0 : key_number(key) << ring->stretch;
}

static inline uint64_t position_of(const Placement *placement, uint64_t key)
{
    return placement->keeps_order ? plain_position(placement->state, key) : hash_number(key);
}

static uint32_t owner(const Placement *placement, uint64_t key)
{
    return circle_successor(placement->state, position_of(placement, key))->node;
}

static void owners(const Placement *placement, const uint64_t *keys, uint32_t *nodes, size_t count)
{
    if (!placement->keeps_order)
        circle_owners(placement, keys, nodes, count);
    for (size_t i = 0; placement->keeps_order && i < count; i++)
        nodes[i] = owner(placement, keys[i]);
}

static void replicas(const Placement *placement, uint64_t key, uint32_t *nodes, uint32_t count)
{
    circle_walk(placement, position_of(placement, key), nodes, count);
}

const Scheme SCHEME_RING = {
    .name = "ring",
    .help = "Consistent hashing: a key goes to the next point clockwise. Each replication draws "
            "the points anew.",
    .settings = SETTINGS,
    .weighted = true,
    .is_circle = true,
    .ignores_order = true,
    .check = check,
    .build = build,
    .cost = tokens_cost,
    .owners = owners,
    .owner = owner,
    .replicas = replicas,
};
