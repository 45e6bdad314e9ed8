#include "placement/remap.h"

#include "base/checks.h"

#include <math.h>

enum { BATCH = 256, IN_BOTH = 2 };

/* Filtering the keys for one changed member takes about as long as scoring this many members. */
enum { MEMBERS_PER_FILTER = 32 };

/* A member of one placement that the other lacks. */
typedef struct ChangedMember {
    const Placement *placement;
    const Member *member;
} ChangedMember;

typedef struct PlacementDiff {
    const Placement *before;
    const Placement *after;
    uint8_t *memberships; /* by node: how many of the two have it */
    ChangedMember *changed;
    size_t changed_count;
    uint64_t moved;
    uint64_t needless;
} PlacementDiff;

static PlacementDiff diff_open(const Placement *before, const Placement *after)
{
    const Placement *const sides[] = {before, after};
    const uint32_t nodes = 1 + MAX(before->layout.members[before->layout.member_count - 1].node,
                                   after->layout.members[after->layout.member_count - 1].node);
    PlacementDiff diff = {.before = before,
                          .after = after,
                          .memberships = MEMORY_NEW(after->memory, uint8_t, nodes),
                          .changed = MEMORY_NEW(after->memory, ChangedMember, nodes)};
    for (size_t side = 0; side < G_N_ELEMENTS(sides); side++) {
        const PlacementLayout *layout = &sides[side]->layout;
        for (uint32_t i = 0; i < layout->member_count; i++) {
            const Member *member = &layout->members[i];
            diff.memberships[member->node]++;
            if (layout_find(&sides[1 - side]->layout, member->node) < 0)
                diff.changed[diff.changed_count++] = (ChangedMember){sides[side], member};
        }
    }
    return diff;
}

/* Removes keys that cannot have moved, if that saves time. Returns how many keys are left. */
static size_t drop_keys_that_stay(const PlacementDiff *diff, uint64_t *keys, size_t count)
{
    const Scheme *scheme = diff->after->scheme;
    if (!scheme->mark_possible_keys ||
        diff->changed_count * MEMBERS_PER_FILTER > diff->after->layout.member_count)
        return count;
    bool may_move[BATCH] = {0};
    for (size_t i = 0; i < diff->changed_count; i++)
        scheme->mark_possible_keys(diff->changed[i].placement, diff->changed[i].member, keys,
                                   may_move, count);
    size_t left = 0;
    for (size_t i = 0; i < count; i++)
        if (may_move[i])
            keys[left++] = keys[i];
    return left;
}

static void compare_owners(PlacementDiff *diff, const uint64_t *keys, size_t count)
{
    uint32_t from[BATCH];
    uint32_t to[BATCH];
    diff->before->scheme->owners(diff->before, keys, from, count);
    diff->after->scheme->owners(diff->after, keys, to, count);
    const uint8_t *memberships = diff->memberships;
    for (size_t i = 0; i < count; i++) {
        diff->moved += from[i] != to[i];
        diff->needless += (from[i] != to[i]) & (memberships[from[i]] == IN_BOTH) &
                          (memberships[to[i]] == IN_BOTH);
    }
}

Remap remap_measure(const Placement *before, const Placement *after, uint64_t max_keys,
                    Random *random)
{
    assert(placement_is_by_key(before) && placement_is_by_key(after));
    const KeySpace *space = after->layout.keys;
    if (space->key_count == 0)
        return (Remap){NAN, NAN, false};
    const bool sampled = space->key_count > max_keys;
    const uint64_t tried = MIN(space->key_count, max_keys);
    PlacementDiff diff = diff_open(before, after);
    for (uint64_t done = 0; done < tried; done += BATCH) {
        const size_t count = MIN(tried - done, BATCH);
        halt_count_setup(after->memory->halt, (double)count);
        uint64_t keys[BATCH];
        for (size_t i = 0; i < count; i++)
            keys[i] =
                key_space_key(space, sampled ? random_below(random, space->key_count) : done + i);
        compare_owners(&diff, keys, drop_keys_that_stay(&diff, keys, count));
    }
    memory_free(after->memory, diff.changed);
    memory_free(after->memory, diff.memberships);
    return (Remap){(double)diff.moved / (double)tried, (double)diff.needless / (double)tried,
                   sampled};
}
