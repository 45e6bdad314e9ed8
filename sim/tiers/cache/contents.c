#include "tiers/cache/contents.h"

#include "tiers/cache/eviction/policy.h"

#include <math.h>

void contents_open(Contents *contents, Memory *memory, const TierSpec *tier, bool has_version)
{
    const CacheSpec *spec = cache_spec(tier);
    *contents = (Contents){
        .spec = spec,
        .has_version = has_version,
        .has_details =
            spec->xfetch > 0 || spec->capacity.in_bytes || changes_come_later(tier->changes),
        .sweep_at = CACHE_FIRST_SWEEP,
    };
    const size_t extras = (size_t)contents->has_version + contents->has_details;
    key_table_open(&contents->table, memory, sizeof(CacheEntry) + extras * sizeof(union Extra));
    /* A table wastes less memory if it knows its largest size. */
    contents->table.max_count = (size_t)fmin(cache_max_entries(tier), 0x1p40);
    contents->held = MEMORY_NEW(memory, Footprint, tier->node_list.count);
    if (spec->capacity.max != UNLIMITED || changes_come_later(tier->changes)) {
        contents->policy = spec->eviction;
        contents->policy_states =
            memory_alloc(memory, tier->node_list.count, spec->eviction->state_size);
    }
}

static void write_entry(const Contents *contents, CacheEntry *entry, const Fill *fill,
                        uint32_t size)
{
    entry->expires = fill->expires;
    if (contents->has_version)
        entry->extras[0].version = fill->version;
    if (contents->has_details)
        entry->extras[contents->has_version].details = (struct Details){size, (float)fill->refill};
}

RecordId contents_reserve(Contents *contents, uint64_t key, uint32_t node, const Fill *fill)
{
    assert_costly(key_table_find(&contents->table, key, node) == NO_RECORD);
    const RecordId id = key_table_claim(&contents->table, key, node);
    CacheEntry *entry = contents_entry(contents, id);
    write_entry(contents, entry, fill, fill->size);
    footprint_add(contents, &contents->held[node], entry);
    return id;
}

void contents_add_to_policy(Contents *contents, RecordId id)
{
    const uint32_t node = contents_entry(contents, id)->record.holder;
    if (contents->policy)
        contents->policy->added(contents, policy_state(contents, node), id);
}

void contents_release(Contents *contents, RecordId id)
{
    const CacheEntry *entry = contents_entry(contents, id);
    footprint_subtract(contents, &contents->held[entry->record.holder], entry);
    key_table_remove(&contents->table, id);
}

void contents_remove(Contents *contents, RecordId id)
{
    const uint32_t node = contents_entry(contents, id)->record.holder;
    if (contents->policy)
        contents->policy->removed(contents, policy_state(contents, node), id);
    contents_release(contents, id);
}

void contents_delete(Contents *contents, uint64_t key, uint32_t node)
{
    const RecordId id = key_table_find(&contents->table, key, node);
    if (id != NO_RECORD)
        contents_remove(contents, id);
}

void contents_make_room(Contents *contents, uint32_t node, uint64_t weight)
{
    while (!contents_has_room(contents, node, weight)) {
        const RecordId id =
            contents->policy->victim(contents, policy_state(contents, node), weight);
        assert_costly(id != NO_RECORD && contents_entry(contents, id)->record.holder == node);
        if (contents->evicting)
            contents->evicting(contents, contents_entry(contents, id));
        contents_remove(contents, id);
    }
}

__attribute__((flatten, noinline)) static CacheEntry *contents_add(Contents *contents, uint64_t key,
                                                                   uint32_t node, const Fill *fill)
{
    const uint64_t weight = contents_weight(contents, (Footprint){1, fill->size});
    if (weight > contents->spec->capacity.max)
        return NULL;
    contents_make_room(contents, node, weight);
    const RecordId id = contents_reserve(contents, key, node, fill);
    assert_costly(contents_has_room(contents, node, 0));
    contents_add_to_policy(contents, id);
    return contents_entry(contents, id);
}

__attribute__((noinline)) static CacheEntry *overwrite(Contents *contents, RecordId id,
                                                       const Fill *fill)
{
    CacheEntry *entry = contents_entry(contents, id);
    const Record record = entry->record;
    if (contents->spec->capacity.in_bytes && entry_size(contents, entry) != fill->size) {
        contents_remove(contents, id);
        return contents_add(contents, record.key, record.holder, fill);
    }
    /* Its size stays the one that the policy has counted. */
    write_entry(contents, entry, fill, entry_size(contents, entry));
    contents_touch(contents, record.holder, id);
    return entry;
}

CacheEntry *contents_store(Contents *contents, uint64_t key, uint32_t node, const Fill *fill)
{
    const RecordId id = key_table_find(&contents->table, key, node);
    return id == NO_RECORD ? contents_add(contents, key, node, fill)
                           : overwrite(contents, id, fill);
}

void contents_sweep_now(Contents *contents, Time now)
{
    KeyTable *table = &contents->table;
    if (contents->spec->capacity.max != UNLIMITED || cache_uses_expired(contents->spec))
        return;
    for (RecordId id = NO_RECORD; (id = key_table_next(table, id)) != NO_RECORD;)
        if (contents_entry(contents, id)->expires <= now - contents->spec->stale_while_revalidate)
            contents_remove(contents, id);
    contents->sweep_at = MAX(2 * table->count, contents->sweep_at);
}

static void prefetch_neighbours(const Contents *contents, const RecordId *ids, size_t count)
{
    const KeyTable table = contents->table;
    for (size_t i = 0; i < count; i++) {
        const CacheEntry *entry = key_table_at(&table, ids[i]);
        memory_prefetch(key_table_at(&table, entry->newer));
        memory_prefetch(key_table_at(&table, entry->older));
    }
}

void contents_prefetch(const Contents *contents, const uint64_t *keys, const uint32_t *nodes,
                       RecordId *hints, size_t count)
{
    const Policy *policy = contents->policy;
    key_table_prefetch_records(&contents->table, keys, nodes, hints, count);
    if (policy && policy->prefetch)
        policy->prefetch(contents, keys, nodes, count);
    if (policy && policy->relinks && key_table_is_large(&contents->table))
        prefetch_neighbours(contents, hints, count);
}
