#include "placement/remap.h"

#include <math.h>

enum { BATCH = 256, IN_BOTH = 2 };

/* Ruling out one owner takes about as long as trying this many. */
enum { MEMBERS_A_RULING = 32 };

/* A member of one placement that the other lacks. */
typedef struct Mover {
    const Placement *placement;
    const Member *member;
} Mover;

typedef struct Comparison {
    const Placement *before;
    const Placement *after;
    uint8_t *memberships; /* by node: how many of the two have it */
    Mover *movers;
    size_t mover_count;
    uint64_t moved;
    uint64_t needless;
} Comparison;

static Comparison comparison_open(const Placement *before, const Placement *after)
{
    const Placement *const sides[] = {before, after};
    const uint32_t nodes = 1 + MAX(before->layout.members[before->layout.member_count - 1].node,
                                   after->layout.members[after->layout.member_count - 1].node);
    Comparison comparison = {.before = before,
                             .after = after,
                             .memberships = MEMORY_NEW(after->memory, uint8_t, nodes),
                             .movers = MEMORY_NEW(after->memory, Mover, nodes)};
    for (size_t side = 0; side < G_N_ELEMENTS(sides); side++) {
        const Layout *layout = &sides[side]->layout;
        for (uint32_t i = 0; i < layout->member_count; i++) {
            const Member *member = &layout->members[i];
            comparison.memberships[member->node]++;
            if (layout_find(&sides[1 - side]->layout, member->node) < 0)
                comparison.movers[comparison.mover_count++] = (Mover){sides[side], member};
        }
    }
    return comparison;
}

/* Returns how many are left. */
static size_t drop_keys_that_stay(const Comparison *comparison, uint64_t *keys, size_t count)
{
    const Scheme *scheme = comparison->after->scheme;
    if (!scheme->mark_chances ||
        comparison->mover_count * MEMBERS_A_RULING > comparison->after->layout.member_count)
        return count;
    bool may_move[BATCH] = {0};
    for (size_t i = 0; i < comparison->mover_count; i++)
        scheme->mark_chances(comparison->movers[i].placement, comparison->movers[i].member, keys,
                             may_move, count);
    size_t left = 0;
    for (size_t i = 0; i < count; i++)
        if (may_move[i])
            keys[left++] = keys[i];
    return left;
}

static void compare_owners(Comparison *comparison, const uint64_t *keys, size_t count)
{
    uint32_t from[BATCH];
    uint32_t to[BATCH];
    comparison->before->scheme->owners(comparison->before, keys, from, count);
    comparison->after->scheme->owners(comparison->after, keys, to, count);
    const uint8_t *memberships = comparison->memberships;
    for (size_t i = 0; i < count; i++) {
        comparison->moved += from[i] != to[i];
        comparison->needless += (from[i] != to[i]) & (memberships[from[i]] == IN_BOTH) &
                                (memberships[to[i]] == IN_BOTH);
    }
}

Remap remap_measure(const Placement *before, const Placement *after, uint64_t max_keys,
                    Random *random)
{
    const KeySpace *space = after->layout.keys;
    if (space->key_count == 0)
        return (Remap){NAN, NAN, false};
    const bool sampled = space->key_count > max_keys;
    const uint64_t tried = MIN(space->key_count, max_keys);
    Comparison comparison = comparison_open(before, after);
    for (uint64_t done = 0; done < tried; done += BATCH) {
        const size_t count = MIN(tried - done, BATCH);
        halt_count_setup(after->memory->halt, (double)count);
        uint64_t keys[BATCH];
        for (size_t i = 0; i < count; i++)
            keys[i] =
                key_space_key(space, sampled ? random_below(random, space->key_count) : done + i);
        compare_owners(&comparison, keys, drop_keys_that_stay(&comparison, keys, count));
    }
    memory_free(after->memory, comparison.movers);
    memory_free(after->memory, comparison.memberships);
    return (Remap){(double)comparison.moved / (double)tried,
                   (double)comparison.needless / (double)tried, sampled};
}
