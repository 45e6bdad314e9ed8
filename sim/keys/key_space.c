#include "keys/key_space.h"

#include "base/checks.h"

#include <stdlib.h>

static int by_first(const void *a, const void *b)
{
    const uint64_t first = ((const KeyRange *)a)->first;
    const uint64_t second = ((const KeyRange *)b)->first;
    return (first > second) - (first < second);
}

static KeyRange *list_ranges(Arena *arena, const Demand *demands, size_t demand_count,
                             size_t *count)
{
    *count = 0;
    for (size_t i = 0; i < demand_count; i++)
        *count += (demands[i].listed ? demands[i].listed->count : 1) + demands[i].later_range_count;
    KeyRange *ranges = ARENA_NEW(arena, KeyRange, *count);
    KeyRange *next = ranges;
    for (const Demand *demand = demands; demand < demands + demand_count; demand++) {
        if (!demand->listed)
            *next++ = (KeyRange){.first = demand->keys->first, .count = demand->keys->count};
        for (size_t i = 0; demand->listed && i < demand->listed->count; i++)
            *next++ = (KeyRange){.first = demand->listed->keys[i].key, .count = 1};
        for (size_t i = 0; i < demand->later_range_count; i++)
            *next++ = demand->later_ranges[i].range;
    }
    if (demand_count > 1 || (demand_count == 1 && demands->later_range_count > 0))
        qsort(ranges, *count, sizeof *ranges, by_first);
    return ranges;
}

KeySpace key_space_make(Arena *arena, const Demand *demands, size_t count)
{
    size_t unmerged = 0;
    KeyRange *ranges = list_ranges(arena, demands, count, &unmerged);
    KeySpace space = {.demands = demands, .demand_count = count, .ranges = ranges};
    for (size_t i = 0; i < unmerged; i++) {
        KeyRange *last = space.range_count > 0 ? &ranges[space.range_count - 1] : NULL;
        if (last && ranges[i].first <= last->first + last->count)
            last->count = MAX(last->count, ranges[i].first + ranges[i].count - last->first);
        else
            ranges[space.range_count++] = ranges[i];
    }
    uint64_t *positions = ARENA_NEW(arena, uint64_t, space.range_count);
    space.positions = positions;
    for (size_t i = 0; i < space.range_count; i++) {
        positions[i] = space.key_count;
        space.key_count += ranges[i].count;
    }
    return space;
}

uint64_t key_space_key(const KeySpace *space, uint64_t position)
{
    assert_costly(position < space->key_count);
    size_t range = 0;
    for (size_t span = space->range_count; span > 1; span -= span / 2)
        range += space->positions[range + span / 2] <= position ? span / 2 : 0;
    return space->ranges[range].first + (position - space->positions[range]);
}

static bool demand_has_by(const Demand *demand, uint64_t key, int64_t time)
{
    /* A trace's keys are all there from the start. */
    bool has = demand->listed || key - demand->keys->first < demand->keys->count;
    for (size_t i = 0; !has && i < demand->later_range_count; i++) {
        const LaterKeys *later = &demand->later_ranges[i];
        has = later->since <= time && key - later->range.first < later->range.count;
    }
    return has;
}

bool key_space_has_by(const KeySpace *space, uint64_t key, int64_t time)
{
    for (size_t i = 0; i < space->demand_count; i++)
        if (demand_has_by(&space->demands[i], key, time))
            return true;
    return false;
}

bool key_space_find(const KeySpace *space, uint64_t key, uint64_t *position)
{
    const KeyRange *range = space->ranges;
    for (size_t span = space->range_count; span > 1; span -= span / 2)
        range += range[span / 2].first <= key ? span / 2 : 0;
    if (space->range_count == 0 || key - range->first >= range->count)
        return false;
    *position = space->positions[range - space->ranges] + (key - range->first);
    return true;
}

double key_space_written(const KeySpace *space, double seconds)
{
    double keys = 0;
    bool makes_keys = false;
    for (const Demand *demand = space->demands; demand < space->demands + space->demand_count;
         demand++) {
        keys += demand_distinct_keys(demand, 0, seconds);
        makes_keys |= demand->keys->order == ORDER_MONOTONIC;
    }
    /* Workloads may share their keys. */
    return makes_keys ? keys : MIN(keys, (double)space->key_count);
}
