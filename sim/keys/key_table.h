/* Per-key state, in memory that follows the keys touched. A record is found by its key and a
 * holder (a node, a source), so that one key can live in several places.
 *
 * Records have ids that stay valid until they are removed. Pointers to them last only until the
 * next record is added. */
#pragma once

#include "engine/memory.h"
#include "engine/random.h"
#include "keys/key_bucket.h"

/* Every record begins with this. */
typedef struct Record {
    uint64_t key;
    uint32_t holder;
    uint32_t marks; /* for the table's user */
} Record;

/* Marks a free record, whose key is then the id of the next one. */
#define FREE_HOLDER UINT32_MAX

typedef struct KeyTable {
    KeyBucket *buckets;
    size_t bucket_count;
    uint64_t *words; /* a record's id is the index of its first */
    size_t count;
    RecordId first_free;
    RecordId end; /* past the highest id ever given */
    uint32_t record_words;
    size_t capacity; /* in records */
    size_t max;      /* the count that it will stop at, if its user knows; 0 if not */
    Memory *memory;
} KeyTable;

void key_table_open(KeyTable *table, Memory *memory, size_t record_size);

static inline void *key_table_at(const KeyTable *table, RecordId id)
{
    return table->words + id;
}

/* Any id that the table has ever given may be asked about, and so may NO_RECORD. */
static inline bool key_table_is(const KeyTable *table, RecordId id, uint64_t key, uint32_t holder)
{
    const Record *record = key_table_at(table, id);
    return record->key == key && record->holder == holder;
}

static inline uint64_t key_table_hash(uint64_t key, uint32_t holder)
{
    const uint64_t spread = (key ^ (uint64_t)holder << 40) * UINT64_C(0x9e3779b97f4a7c15);
    return (spread ^ spread >> 32) * UINT64_C(0x9e3779b97f4a7c15);
}

static inline KeyBucket *key_table_home(const KeyTable *table, uint64_t hash)
{
    return &table->buckets[scale_bits(hash, table->bucket_count)];
}

/* The rare halves of the functions below. */
RecordId key_table_search(const KeyTable *table, uint64_t key, uint32_t holder);
void key_table_make_room(KeyTable *table);
void key_table_spill(KeyTable *table, uint64_t hash, RecordId id);
void key_table_unspill(KeyTable *table, uint64_t hash, RecordId id);

static inline RecordId key_table_find(const KeyTable *table, uint64_t key, uint32_t holder)
{
    const uint64_t hash = key_table_hash(key, holder);
    const KeyBucket *home = key_table_home(table, hash);
    const Ways ways = bucket_matches(home, hash);
    if (ways == 0)
        return bucket_was_passed(home) ? key_table_search(table, key, holder) : NO_RECORD;
    const RecordId id = home->ids[ways_first(ways)];
    return key_table_is(table, id, key, holder) ? id : key_table_search(table, key, holder);
}

/* The same, given a guess from key_table_prefetch_records, however old. */
static inline RecordId key_table_confirm(const KeyTable *table, RecordId guess, uint64_t key,
                                         uint32_t holder)
{
    return key_table_is(table, guess, key, holder) ? guess : key_table_find(table, key, holder);
}

/* The record, or NULL. */
static inline void *key_table_get(const KeyTable *table, uint64_t key, uint32_t holder)
{
    const RecordId id = key_table_find(table, key, holder);
    return id == NO_RECORD ? NULL : key_table_at(table, id);
}

/* Adds a record that is known to be absent. All after its Record is for the caller to fill in. */
static inline RecordId key_table_claim(KeyTable *table, uint64_t key, uint32_t holder)
{
    if (__builtin_expect(table->first_free == NO_RECORD, 0))
        key_table_make_room(table);
    const RecordId id = table->first_free;
    Record *record = key_table_at(table, id);
    table->first_free = (RecordId)record->key;
    table->count++;
    *record = (Record){.key = key, .holder = holder};
    const uint64_t hash = key_table_hash(key, holder);
    if (__builtin_expect(!bucket_add(key_table_home(table, hash), hash, id), 0))
        key_table_spill(table, hash, id);
    return id;
}

/* The same, zeroed. */
RecordId key_table_add(KeyTable *table, uint64_t key, uint32_t holder);

/* Finds the record, or else adds it. */
static inline RecordId key_table_ensure(KeyTable *table, uint64_t key, uint32_t holder)
{
    const RecordId id = key_table_find(table, key, holder);
    return id != NO_RECORD ? id : key_table_add(table, key, holder);
}

static inline void key_table_remove(KeyTable *table, RecordId id)
{
    Record *record = key_table_at(table, id);
    const uint64_t hash = key_table_hash(record->key, record->holder);
    *record = (Record){.key = table->first_free, .holder = FREE_HOLDER};
    table->first_free = id;
    table->count--;
    KeyBucket *home = key_table_home(table, hash);
    if (__builtin_expect(!bucket_remove_first(home, bucket_matches(home, hash), id), 0))
        key_table_unspill(table, hash, id);
}

/* The first record after `id` (NO_RECORD to begin), or NO_RECORD. Removing meanwhile is safe. */
RecordId key_table_next(const KeyTable *table, RecordId id);

/* The id given before this one, or before `end`, where no record has been removed. */
static inline RecordId key_table_before(const KeyTable *table, RecordId id)
{
    return id - table->record_words;
}

static inline void key_table_prefetch_bucket(const KeyTable *table, uint64_t key, uint32_t holder)
{
    memory_prefetch(key_table_home(table, key_table_hash(key, holder)));
}

/* Whether it is too large to stay in the processor's cache. */
bool key_table_is_large(const KeyTable *table);

enum { KEY_TABLE_PREFETCH_BATCH = 128 };

/* Brings up to that many keys' records near the processor, and guesses their ids. */
void key_table_prefetch_records(const KeyTable *table, const uint64_t *keys,
                                const uint32_t *holders, RecordId *guesses, size_t count);

/* The first of those, for any number of keys whose holder is 0. */
void key_table_prefetch(const KeyTable *table, const uint64_t *keys, size_t count);
