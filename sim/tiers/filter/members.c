/* Keeps the filter up to date, as a correct application would. A key is added once, before the
 * write that creates it. It is removed only when it is known to be deleted and no write is under
 * way. */
#include "tiers/filter/filter.h"

enum { BATCH = 1024 };

/* Where the keys that nobody asks for begin. */
static const uint64_t FIRST_UNASKED = UINT64_C(1) << 62;

typedef struct KeyChange {
    Record record;
    Version version;
    uint32_t in_flight;
    bool is_held;
    bool is_in_doubt; /* a write was not acknowledged, and may take effect at any time */
} KeyChange;

static void add_keys(Filter *filter, const uint64_t *keys, size_t count)
{
    const Tier *tier = filter->tier;
    const bool was_full = filter->cells.is_full;
    filter->ops->add(&filter->cells, keys, count);
    filter->count += count;
    if (filter->cells.is_full && !was_full)
        journal_event(tier_cluster(tier)->journal, tier_now(tier),
                      "%s is full, and lets every read through", tier->spec.name);
}

static void add_range(Filter *filter, KeyRange range)
{
    uint64_t keys[BATCH];
    for (uint64_t done = 0, count = 0; done < range.count; done += count) {
        /* The first keys go one at a time, so that an interrupt is noticed: they make the kernel
         * clear every page of a large filter, which takes seconds in all. */
        count = MIN(range.count - done, done < BATCH ? 1 : BATCH);
        for (size_t i = 0; i < count; i++)
            keys[i] = range.first + done + i;
        add_keys(filter, keys, count);
        halt_count_setup(tier_cluster(filter->tier)->memory->halt, (double)count);
    }
}

static bool is_in_ranges(const KeySpace *space, uint64_t key)
{
    return key_space_find(space, key, &(uint64_t){0});
}

static KeyChange *change_of(Filter *filter, uint64_t key)
{
    KeyChange *change = key_table_get(&filter->changes, key, 0);
    if (change)
        return change;
    change = key_table_at(&filter->changes, key_table_add(&filter->changes, key, 0));
    change->is_held = key < filter->held_end && is_in_ranges(&filter->tier->spec.keys, key);
    return change;
}

static void hold(Filter *filter, KeyChange *change)
{
    if (!change->is_held)
        add_keys(filter, &change->record.key, 1);
    change->is_held = true;
}

void filter_open_members(Filter *filter)
{
    const KeySpace *space = &filter->tier->spec.keys;
    key_table_open(&filter->changes, tier_cluster(filter->tier)->memory, sizeof(KeyChange));
    const uint64_t holds = filter_holds(&filter->tier->spec);
    for (size_t i = 0; i < space->range_count && filter->count < holds; i++) {
        const KeyRange range = {.first = space->ranges[i].first,
                                .count = MIN(space->ranges[i].count, holds - filter->count)};
        add_range(filter, range);
        filter->held_end = range.first + range.count;
    }
    add_range(filter, (KeyRange){.first = FIRST_UNASKED, .count = holds - filter->count});
    for (size_t i = 0; i < space->demand_count; i++) {
        const KeysSpec *keys = space->demands[i].keys;
        filter->has_new_keys |= keys->order == ORDER_MONOTONIC;
        for (size_t c = 0; c < keys->celebrities.count; c++)
            if (!is_in_ranges(space, keys->celebrities.list[c].key))
                hold(filter, change_of(filter, keys->celebrities.list[c].key));
    }
}

void filter_begin_change(Filter *filter, const Request *request)
{
    KeyChange *change = change_of(filter, request->key);
    change->in_flight++;
    if (request->operation == OPERATION_WRITE)
        hold(filter, change);
}

void filter_end_change(Filter *filter, const Request *request, const Reply *reply)
{
    KeyChange *change = change_of(filter, request->key);
    assert_costly(change->in_flight > 0);
    change->in_flight--;
    if (reply->outcome == OUTCOME_OK)
        change->version = MAX(change->version, reply->version);
    else
        change->is_in_doubt |= request->operation == OPERATION_WRITE;

    const bool is_gone = change->in_flight == 0 && !change->is_in_doubt &&
                         version_is_missing(request->key, change->version);
    if (is_gone && change->is_held && filter_spec(&filter->tier->spec)->type != FILTER_BLOOM) {
        filter->ops->remove(&filter->cells, request->key);
        assert_costly(filter->count > 0);
        filter->count--;
        change->is_held = false;
    }
}

KeyTruth filter_truth(const Filter *filter, uint64_t key)
{
    const Dataset *dataset = filter->tier->dataset;
    if (key_is_absent(key) || !dataset->tracks_versions)
        return (KeyTruth){.exists = !key_is_absent(key)};
    KeyTruth truth = {.version = dataset_acknowledged(dataset, key)};
    const KeyChange *change = key_table_get(&filter->changes, key, 0);
    if (change) {
        truth.version = MAX(truth.version, change->version);
        truth.is_changing = change->in_flight > 0;
    }
    const bool is_not_created_yet =
        truth.version == 0 && filter->has_new_keys && !is_in_ranges(&filter->tier->spec.keys, key);
    truth.exists = !version_is_missing(key, truth.version) && !is_not_created_yet;
    return truth;
}
