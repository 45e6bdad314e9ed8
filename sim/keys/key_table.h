/* A hash table for per-key state, whose memory is proportional to the number of keys in use. It is
 * an open-addressing index with linear probing over buckets (key_bucket.h), which refers to a
 * separate array of fixed-size records. Overflow counts take the place of tombstones.
 *
 * A record is found by its key and a holder, such as a node or a source, so that one key can have
 * several records. A record's id stays valid until it is removed. A pointer to it is valid only
 * until the next record is added. */
#pragma once

#include "base/checks.h"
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
    uint64_t *words; /* the records; an id is the index of a record's first word */
    size_t count;
    RecordId first_free;
    RecordId end; /* past the highest id ever given */
    uint32_t record_words;
    size_t capacity;  /* in records */
    size_t max_count; /* the most records that its user will add; 0 if unknown */
    Memory *memory;
} KeyTable;

void key_table_open(KeyTable *table, Memory *memory, size_t record_size);

static inline void *key_table_at(const KeyTable *table, RecordId id)
{
    return table->words + id;
}

/* Whether `id` is the record of this key and holder. `id` may be NO_RECORD, or any id that the
 * table has ever returned, even if that record has been removed. */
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

/* The slow paths of the inline functions below. */
RecordId key_table_search(const KeyTable *table, uint64_t key, uint32_t holder);
void key_table_make_room(KeyTable *table);
void key_table_probe_insert(KeyTable *table, uint64_t hash, RecordId id);
void key_table_probe_remove(KeyTable *table, uint64_t hash, RecordId id);

static inline RecordId key_table_find(const KeyTable *table, uint64_t key, uint32_t holder)
{
    const uint64_t hash = key_table_hash(key, holder);
    const KeyBucket *home = key_table_home(table, hash);
    const Ways ways = bucket_matches(home, hash);
    if (ways == 0)
        return bucket_has_overflowed(home) ? key_table_search(table, key, holder) : NO_RECORD;
    const RecordId id = home->ids[ways_first(ways)];
    return key_table_is(table, id, key, holder) ? id : key_table_search(table, key, holder);
}

/* Like key_table_find, but it first tries a hint from key_table_prefetch_records. The hint may be
 * out of date. */
static inline RecordId key_table_confirm(const KeyTable *table, RecordId hint, uint64_t key,
                                         uint32_t holder)
{
    return key_table_is(table, hint, key, holder) ? hint : key_table_find(table, key, holder);
}

/* Returns the record, or NULL if there is none. */
static inline void *key_table_get(const KeyTable *table, uint64_t key, uint32_t holder)
{
    const RecordId id = key_table_find(table, key, holder);
    return id == NO_RECORD ? NULL : key_table_at(table, id);
}

/* Adds a record, which must not exist yet. The caller initializes the fields after its Record. */
static inline RecordId key_table_claim(KeyTable *table, uint64_t key, uint32_t holder)
{
    assert_costly(holder != FREE_HOLDER);
    assert_costly(key_table_find(table, key, holder) == NO_RECORD);
    if (__builtin_expect(table->first_free == NO_RECORD, 0))
        key_table_make_room(table);
    const RecordId id = table->first_free;
    Record *record = key_table_at(table, id);
    table->first_free = (RecordId)record->key;
    table->count++;
    *record = (Record){.key = key, .holder = holder};
    const uint64_t hash = key_table_hash(key, holder);
    if (__builtin_expect(!bucket_add(key_table_home(table, hash), hash, id), 0))
        key_table_probe_insert(table, hash, id);
    return id;
}

/* Like key_table_claim, but it sets those fields to zero. */
RecordId key_table_add(KeyTable *table, uint64_t key, uint32_t holder);

/* Finds the record, or else adds it. */
static inline RecordId key_table_ensure(KeyTable *table, uint64_t key, uint32_t holder)
{
    const RecordId id = key_table_find(table, key, holder);
    return id != NO_RECORD ? id : key_table_add(table, key, holder);
}

static inline void key_table_remove(KeyTable *table, RecordId id)
{
    assert_costly(((const Record *)key_table_at(table, id))->holder != FREE_HOLDER);
    Record *record = key_table_at(table, id);
    const uint64_t hash = key_table_hash(record->key, record->holder);
    *record = (Record){.key = table->first_free, .holder = FREE_HOLDER};
    table->first_free = id;
    table->count--;
    KeyBucket *home = key_table_home(table, hash);
    if (__builtin_expect(!bucket_remove_first(home, bucket_matches(home, hash), id), 0))
        key_table_probe_remove(table, hash, id);
}

/* Iterates over the records: pass NO_RECORD to begin, and stop when it returns NO_RECORD. Records
 * may be removed during the iteration. */
RecordId key_table_next(const KeyTable *table, RecordId id);

/* Iterates backwards from `end`, in a table from which no record has been removed. */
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

/* Prefetches the records of up to KEY_TABLE_PREFETCH_BATCH keys, and writes their likely ids to
 * `hints`. */
void key_table_prefetch_records(const KeyTable *table, const uint64_t *keys,
                                const uint32_t *holders, RecordId *hints, size_t count);

/* Prefetches the records of any number of keys whose holder is 0, if the table is large. */
void key_table_prefetch(const KeyTable *table, const uint64_t *keys, size_t count);
