/* Rendezvous hashing (highest random weight). Each node draws a number from a hash of itself and
 * the key, and here the lowest wins. With weights, each draw becomes an exponential time whose rate
 * is the node's weight. Eight members are scored at once with SIMD. */
#include "placement/placement.h"

#include "placement/owners.h"
#include "placement/simd.h"

#include <math.h>
#include <stdlib.h>

/* Up to LANES members of one weight. Unused lanes repeat the first member, and lose the tie to
 * it. */
typedef struct MemberBlock {
    U32Vector salts;
    U32Vector multipliers;
} MemberBlock;

/* The blocks of one weight, which can be compared without a logarithm. */
typedef struct WeightGroup {
    double weight;
    uint32_t first;
    uint32_t end;
} WeightGroup;

typedef struct RendezvousTable {
    MemberBlock *blocks;
    uint32_t *nodes; /* of each block's lanes */
    WeightGroup *groups;
    uint32_t group_count;
} RendezvousTable;

static int by_weight(const void *a, const void *b)
{
    const Member *first = a;
    const Member *second = b;
    if (first->weight != second->weight)
        return first->weight > second->weight ? -1 : 1;
    return (first->node > second->node) - (first->node < second->node);
}

static void set_lane(MemberBlock *block, size_t lane, uint64_t bits)
{
    block->salts[lane] = (uint32_t)bits;
    block->multipliers[lane] = (uint32_t)(bits >> 32) | 1;
}

static void fill_lanes(RendezvousTable *table, size_t from, size_t to, const Member *member,
                       uint64_t seed)
{
    const uint64_t bits = seed_derive(seed, member->name);
    for (size_t lane = from; lane < to; lane++) {
        set_lane(&table->blocks[lane / LANES], lane % LANES, bits);
        table->nodes[lane] = member->node;
    }
}

static void *build(Placement *placement)
{
    const PlacementLayout *layout = &placement->layout;
    const uint32_t count = layout->member_count;
    Member *sorted = MEMORY_NEW(placement->memory, Member, count);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = layout->members[i];
    qsort(sorted, count, sizeof *sorted, by_weight);

    RendezvousTable *table = placement_alloc(placement, 1, sizeof *table);
    table->blocks = placement_alloc(placement, count, sizeof(MemberBlock));
    table->nodes = placement_alloc(placement, (size_t)count * LANES, sizeof(uint32_t));
    table->groups = placement_alloc(placement, count, sizeof(WeightGroup));
    uint32_t blocks = 0;
    size_t lane = 0;
    for (uint32_t i = 0; i < count; i++, lane++) {
        if (i == 0 || sorted[i].weight != sorted[i - 1].weight) {
            table->groups[table->group_count++] = (WeightGroup){sorted[i].weight, blocks, blocks};
            lane = (size_t)blocks * LANES;
        }
        const bool starts_block = lane % LANES == 0;
        blocks += starts_block;
        table->groups[table->group_count - 1].end = blocks;
        fill_lanes(table, lane, lane + (starts_block ? LANES : 1), &sorted[i], layout->seed);
    }
    memory_free(placement->memory, sorted);
    return table;
}

static inline void draw_block(const MemberBlock *block, uint32_t hash, U32Vector *draws)
{
    const U32Vector mixed = (block->salts ^ hash) * block->multipliers;
    *draws = (mixed ^ mixed >> 16) * 0x846ca68bU;
}

/* Returns the lowest draw of a group in the high 32 bits, and its lane's number in the low 32. */
static inline uint64_t lowest_in(const RendezvousTable *table, const WeightGroup *group,
                                 uint32_t hash)
{
    U32Vector lowest = {0};
    U32Vector where = lowest + group->first;
    U32Vector here = where;
    draw_block(&table->blocks[group->first], hash, &lowest);
    for (uint32_t block = group->first + 1; block < group->end; block++) {
        U32Vector draws;
        draw_block(&table->blocks[block], hash, &draws);
        here += 1;
        const U32Vector stays = (U32Vector)(lowest <= draws);
        where = (where & stays) | (here & ~stays);
        for (int lane = 0; lane < LANES; lane++)
            lowest[lane] = MIN(lowest[lane], draws[lane]);
    }
    uint64_t best = UINT64_MAX;
    for (uint32_t lane = 0; lane < LANES; lane++)
        best = MIN(best, (uint64_t)lowest[lane] << 32 | (where[lane] * LANES + lane));
    return best;
}

static double as_share(uint64_t draw_and_lane)
{
    return ((double)(uint32_t)(draw_and_lane >> 32) + 0.5) * 0x1p-32;
}

static double time_of(uint64_t draw_and_lane, const WeightGroup *group)
{
    return -log1p(-as_share(draw_and_lane)) / group->weight;
}

static uint32_t hash_of(uint64_t key)
{
    return (uint32_t)(hash_number(key) >> 32);
}

WITH_AVX2_CLONE static void locate(const Placement *placement, const uint64_t *keys,
                                   uint32_t *nodes, size_t count)
{
    const RendezvousTable *table = placement->state;
    for (size_t i = 0; i < count; i++) {
        const uint32_t hash = hash_of(keys[i]);
        double earliest = INFINITY;
        for (const WeightGroup *group = table->groups; group < table->groups + table->group_count;
             group++) {
            const uint64_t lowest = lowest_in(table, group, hash);
            /* As x <= -log(1 - x), this test usually avoids computing the logarithm. */
            if (as_share(lowest) >= earliest * group->weight)
                continue;
            const double time = table->group_count > 1 ? time_of(lowest, group) : 0;
            if (time < earliest)
                nodes[i] = table->nodes[(uint32_t)lowest];
            earliest = MIN(earliest, time);
        }
    }
}

/* Most draws are beaten within a block or two. */
static inline bool is_beaten(const RendezvousTable *table, const WeightGroup *group, uint32_t hash,
                             uint32_t draw)
{
    uint32_t lowest = draw;
    for (uint32_t block = group->first; block < group->end && lowest == draw; block++) {
        U32Vector draws;
        draw_block(&table->blocks[block], hash, &draws);
        for (int lane = 0; lane < LANES; lane++)
            lowest = MIN(lowest, draws[lane]);
    }
    return lowest < draw;
}

/* If the weights differ, this also marks some keys that the member does not own. */
static void mark_possible_keys(const Placement *placement, const Member *member,
                               const uint64_t *keys, bool *marks, size_t count)
{
    const RendezvousTable *table = placement->state;
    const WeightGroup *group = table->groups;
    while (group->weight != member->weight)
        group++;
    MemberBlock own = {0};
    set_lane(&own, 0, seed_derive(placement->layout.seed, member->name));
    for (size_t i = 0; i < count; i++) {
        const uint32_t hash = hash_of(keys[i]);
        U32Vector draws;
        draw_block(&own, hash, &draws);
        marks[i] |= !is_beaten(table, group, hash, draws[0]);
    }
}

typedef struct MemberScore {
    double time;
    uint32_t lane;
} MemberScore;

static bool is_before(MemberScore one, MemberScore other)
{
    return one.time < other.time || (one.time == other.time && one.lane < other.lane);
}

/* Returns the best score that is worse than `last`. */
static MemberScore next_best_score(const RendezvousTable *table, uint32_t hash, MemberScore last)
{
    MemberScore next = {INFINITY, 0};
    for (const WeightGroup *group = table->groups; group < table->groups + table->group_count;
         group++) {
        U32Vector draws = {0};
        for (uint32_t lane = group->first * LANES; lane < group->end * LANES; lane++) {
            if (lane % LANES == 0)
                draw_block(&table->blocks[lane / LANES], hash, &draws);
            else if (table->nodes[lane] == table->nodes[lane - lane % LANES])
                continue;
            const uint64_t draw = (uint64_t)draws[lane % LANES] << 32;
            if (as_share(draw) > next.time * group->weight)
                continue;
            const MemberScore score = {time_of(draw, group), lane};
            if (is_before(last, score) && is_before(score, next))
                next = score;
        }
    }
    return next;
}

static void replicas(const Placement *placement, uint64_t key, uint32_t *nodes, uint32_t count)
{
    const RendezvousTable *table = placement->state;
    MemberScore score = {0};
    for (uint32_t i = 0; i < count; i++) {
        score = next_best_score(table, hash_of(key), score);
        nodes[i] = table->nodes[score.lane];
    }
}

const Scheme SCHEME_RENDEZVOUS = {
    .name = "rendezvous",
    .help = "Every node scores the key, and the best score wins. It is even, and moves no key "
            "needlessly.",
    .weighted = true,
    .build = build,
    .owners = owners_cached,
    .locate = locate,
    .mark_possible_keys = mark_possible_keys,
    .replicas = replicas,
};
