#include "keys/key_table.h"

#include "base/checks.h"

#include <string.h>

enum { FIRST_BUCKETS = 32, FIRST_RECORDS = 16, CACHED_BYTES = 256 * 1024 };

/* With two records per bucket, about one record in a hundred overflows into the next bucket. */
enum { RECORDS_PER_BUCKET = 2, SLOW_GROWTH_FROM_BUCKETS = 1 << 17 };

static size_t record_bytes(const KeyTable *table)
{
    return table->record_words * sizeof(uint64_t);
}

static void make_buckets(KeyTable *table, size_t count)
{
    table->buckets = MEMORY_NEW(table->memory, KeyBucket, count);
    table->bucket_count = count;
}

void key_table_open(KeyTable *table, Memory *memory, size_t record_size)
{
    assert(record_size >= sizeof(Record));
    const uint32_t words = (uint32_t)((record_size + sizeof(uint64_t) - 1) / sizeof(uint64_t));
    *table = (KeyTable){
        .record_words = words, .end = words, .capacity = FIRST_RECORDS, .memory = memory};
    make_buckets(table, FIRST_BUCKETS);
    table->words = memory_alloc(memory, table->capacity, record_bytes(table));
    ((Record *)key_table_at(table, NO_RECORD))->holder = FREE_HOLDER;
}

static KeyBucket *bucket_after(const KeyTable *table, KeyBucket *bucket)
{
    return bucket + 1 == table->buckets + table->bucket_count ? table->buckets : bucket + 1;
}

RecordId key_table_search(const KeyTable *table, uint64_t key, uint32_t holder)
{
    const uint64_t hash = key_table_hash(key, holder);
    KeyBucket *home = key_table_home(table, hash);
    KeyBucket *bucket = home;
    do {
        for (Ways ways = bucket_matches(bucket, hash); ways != 0; ways &= ways - 1)
            if (key_table_is(table, bucket->ids[ways_first(ways)], key, holder))
                return bucket->ids[ways_first(ways)];
    } while (bucket_has_overflowed(bucket) && (bucket = bucket_after(table, bucket)) != home);
    return NO_RECORD;
}

void key_table_probe_insert(KeyTable *table, uint64_t hash, RecordId id)
{
    for (KeyBucket *bucket = key_table_home(table, hash); !bucket_add(bucket, hash, id);
         bucket = bucket_after(table, bucket))
        bucket_count_overflow(bucket, +1);
}

void key_table_probe_remove(KeyTable *table, uint64_t hash, RecordId id)
{
    for (KeyBucket *bucket = key_table_home(table, hash);; bucket = bucket_after(table, bucket)) {
        for (Ways ways = bucket_matches(bucket, hash); ways != 0; ways &= ways - 1)
            if (bucket_remove_first(bucket, ways, id))
                return;
        bucket_count_overflow(bucket, -1);
    }
}

static void index_all(KeyTable *table)
{
    enum { AHEAD = 16 };
    const size_t last = table->end - table->record_words;
    for (RecordId id = NO_RECORD; (id = key_table_next(table, id)) != NO_RECORD;) {
        const Record *later =
            key_table_at(table, (RecordId)MIN(id + (size_t)AHEAD * table->record_words, last));
        key_table_prefetch_bucket(table, later->key, later->holder);
        const Record *record = key_table_at(table, id);
        key_table_probe_insert(table, key_table_hash(record->key, record->holder), id);
    }
}

/* Rebuilds the index from the records, so that the old and new buckets are never allocated at
 * once. */
static void grow_buckets(KeyTable *table)
{
    const size_t old = table->bucket_count;
    size_t count = old >= SLOW_GROWTH_FROM_BUCKETS ? old + old / 2 : 2 * old;
    if (table->count < table->max_count)
        count = MIN(count, table->max_count / RECORDS_PER_BUCKET + 1);
    memory_free(table->memory, table->buckets);
    make_buckets(table, count);
    index_all(table);
}

static void grow_records(KeyTable *table)
{
    const size_t max_addressable = UINT32_MAX / table->record_words;
    if (table->capacity == max_addressable)
        halt_now(table->memory->halt, HALT_MEMORY_LIMIT);
    size_t capacity = MIN(table->capacity + table->capacity / 2, max_addressable);
    if (table->capacity <= table->max_count)
        capacity = MIN(capacity, table->max_count + 1);
    table->words = memory_grow(table->memory, table->words, capacity, record_bytes(table));
    table->capacity = capacity;
}

/* This runs only when the free list is empty, which means that the count is at a new high. That is
 * the only time at which the index can need to grow. */
void key_table_make_room(KeyTable *table)
{
    assert_costly(table->first_free == NO_RECORD);
    if (table->count >= table->bucket_count * RECORDS_PER_BUCKET)
        grow_buckets(table);
    if (table->end == table->capacity * table->record_words)
        grow_records(table);
    table->first_free = table->end;
    table->end += table->record_words;
}

RecordId key_table_add(KeyTable *table, uint64_t key, uint32_t holder)
{
    const RecordId id = key_table_claim(table, key, holder);
    memset((Record *)key_table_at(table, id) + 1, 0, record_bytes(table) - sizeof(Record));
    return id;
}

RecordId key_table_next(const KeyTable *table, RecordId id)
{
    while ((id += table->record_words) < table->end)
        if (((const Record *)key_table_at(table, id))->holder != FREE_HOLDER)
            return id;
    return NO_RECORD;
}

bool key_table_is_large(const KeyTable *table)
{
    return table->count * record_bytes(table) >= CACHED_BYTES;
}

/* The first pass prefetches the buckets. The second reads them, and prefetches the records. */
void key_table_prefetch_records(const KeyTable *table, const uint64_t *keys,
                                const uint32_t *holders, RecordId *hints, size_t count)
{
    assert_costly(count <= KEY_TABLE_PREFETCH_BATCH);
    const KeyTable copy = *table;
    uint64_t hashes[KEY_TABLE_PREFETCH_BATCH];
    const KeyBucket *homes[KEY_TABLE_PREFETCH_BATCH];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = key_table_hash(keys[i], holders[i]);
        homes[i] = key_table_home(&copy, hashes[i]);
        memory_prefetch(homes[i]);
    }
    for (size_t i = 0; i < count; i++) {
        hints[i] = bucket_likely_id(homes[i], hashes[i]);
        memory_prefetch(key_table_at(&copy, hints[i]));
    }
    /* A record that is no multiple of half a cache line often lies across two. */
    enum { HALF_LINE_WORDS = CACHE_LINE / 2 / sizeof(uint64_t) };
    const uint32_t last_word = MIN(copy.record_words - 1, HALF_LINE_WORDS);
    for (size_t i = 0; copy.record_words % HALF_LINE_WORDS != 0 && i < count; i++)
        memory_prefetch(key_table_at(&copy, hints[i] + last_word));
}

void key_table_prefetch(const KeyTable *table, const uint64_t *keys, size_t count)
{
    static const uint32_t holders[KEY_TABLE_PREFETCH_BATCH];
    RecordId hints[KEY_TABLE_PREFETCH_BATCH];
    for (size_t done = 0; done < count && key_table_is_large(table);
         done += KEY_TABLE_PREFETCH_BATCH)
        key_table_prefetch_records(table, keys + done, holders, hints,
                                   MIN(count - done, KEY_TABLE_PREFETCH_BATCH));
}
