/* Redis Cluster. The state is the node of each slot. */
#include "placement/owners.h"

#include <math.h>
#include <string.h>

enum { SLOTS = 16384 };

/* CRC-16/XMODEM. Its polynomial, 0x1021, has so few terms that shifts can process a byte at a
 * time. */
static uint16_t crc16(const uint8_t *bytes, size_t length)
{
    unsigned crc = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned quotient = (crc >> 8 ^ bytes[i]) & 0xff;
        quotient ^= quotient >> 4;
        crc = crc << 8 ^ quotient << 12 ^ quotient << 5 ^ quotient;
    }
    return (uint16_t)crc;
}

/* Only a hash tag counts, if there is one: what lies between the first braces. */
static uint64_t slot_of(const uint8_t *bytes, size_t length)
{
    const uint8_t *open = memchr(bytes, '{', length);
    const uint8_t *close = open ? memchr(open, '}', length - (size_t)(open - bytes)) : NULL;
    if (close && close > open + 1)
        return crc16(open + 1, (size_t)(close - open) - 1) % SLOTS;
    return crc16(bytes, length) % SLOTS;
}

HASH_EACH_TEXT(hash_texts, slot_of)

static bool check(Reader *reader, Location at, const PlacementLayout *layout)
{
    return layout->member_count <= SLOTS ||
           reader_fail(reader, at, "'redis' has 16,384 slots, too few for %u nodes; use fewer",
                       layout->member_count);
}

/* As `redis-cli --cluster create`. */
static void create(const PlacementLayout *layout, uint32_t *slots)
{
    const double total_weight = layout_total_weight(layout);
    double weight = 0;
    uint32_t slot = 0;
    for (uint32_t i = 0; i < layout->member_count; i++) {
        weight += layout->members[i].weight;
        for (const long end = lround(weight * SLOTS / total_weight); slot < end; slot++)
            slots[slot] = layout->members[i].node;
    }
}

/* Finds how many slots each member holds above its share; a deficit is negative. The deficits
 * exceed the surpluses by the number of slots whose node has left. Shares are rounded up first for
 * the members that already hold more, so that no slot moves only because of rounding. */
static void find_surpluses(const PlacementLayout *layout, const uint32_t *slots, int32_t *surpluses)
{
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        const int64_t member = layout_find(layout, slots[slot]);
        if (member >= 0)
            surpluses[member]++;
    }
    const double total_weight = layout_total_weight(layout);
    int32_t spare = SLOTS;
    for (uint32_t i = 0; i < layout->member_count; i++) {
        const int32_t share = (int32_t)(layout->members[i].weight * SLOTS / total_weight);
        surpluses[i] -= share;
        spare -= share;
    }
    int32_t for_others = spare;
    for (uint32_t i = 0; i < layout->member_count; i++)
        for_others -= surpluses[i] > 0;
    for (uint32_t i = 0; i < layout->member_count && spare > 0; i++) {
        if (surpluses[i] <= 0 && for_others-- <= 0)
            continue;
        surpluses[i]--;
        spare--;
    }
}

/* As `redis-cli --cluster rebalance`: those with too many slots give up their lowest. */
static void rebalance(const Placement *placement, uint32_t *slots)
{
    const PlacementLayout *layout = &placement->layout;
    memcpy(slots, layout->previous->state, SLOTS * sizeof *slots);
    int32_t *surpluses = MEMORY_NEW(placement->memory, int32_t, layout->member_count);
    find_surpluses(layout, slots, surpluses);
    uint32_t taker = 0;
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        const int64_t giver = layout_find(layout, slots[slot]);
        if (giver >= 0 && surpluses[giver] <= 0)
            continue;
        if (giver >= 0)
            surpluses[giver]--;
        while (surpluses[taker] >= 0)
            taker++;
        surpluses[taker]++;
        slots[slot] = layout->members[taker].node;
    }
    memory_free(placement->memory, surpluses);
}

static void *build(Placement *placement)
{
    uint32_t *slots = placement_alloc(placement, SLOTS, sizeof *slots);
    if (placement->layout.previous)
        rebalance(placement, slots);
    else
        create(&placement->layout, slots);
    return slots;
}

static void locate(const Placement *placement, const uint64_t *hashes, uint32_t *nodes,
                   size_t count)
{
    const uint32_t *slots = placement->state;
    for (size_t i = 0; i < count; i++)
        nodes[i] = slots[hashes[i]];
}

const Scheme SCHEME_REDIS = {
    .name = "redis",
    .help =
        "Redis Cluster's slots and hash tags. Nodes start with consecutive slots, and a join or "
        "leave moves as few whole slots as evens them out.",
    .weighted = true,
    .needs_keys = true,
    .ignores_order = true,
    .check = check,
    .build = build,
    .owners = owners_cached,
    .locate = locate,
    .hash_texts = hash_texts,
};
