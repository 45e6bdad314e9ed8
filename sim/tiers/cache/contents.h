/* The entries on all of a cache's nodes, in one hash table that is keyed by key and node. An
 * eviction policy keeps each node's entries in order. */
#pragma once

#include "base/checks.h"
#include "measure/versions.h"
#include "tiers/cache/cache_spec.h"

/* The low bits of `record.marks` are the policy's. */
enum { MARK_REFRESHING = 1U << 30, MARK_DIRTY = 1U << 29 };

typedef struct CacheEntry {
    Record record;  /* its holder is the node */
    RecordId newer; /* for the policy's lists */
    RecordId older;
    Time expires;
    /* A Version and then Details, each only where a run needs it. */
    union Extra {
        Version version;
        struct Details {
            uint32_t size;
            float refill_ns;
        } details;
    } extras[];
} CacheEntry;

/* The space that some entries take. Both measures are kept, because a `set` event may change which
 * one the capacity is given in. */
typedef struct Footprint {
    uint64_t entries;
    uint64_t bytes;
} Footprint;

typedef struct Contents {
    KeyTable table;
    const CacheSpec *spec;
    const Policy *policy; /* NULL if nothing can ever be evicted */
    char *policy_states;  /* one for each node */
    Footprint *held;      /* the space in use at each node */
    bool has_version;
    bool has_details;
    size_t sweep_at; /* the number of entries at which expired ones are next removed */
    /* Told of each entry that is about to be evicted. It must not add or remove any. Optional. */
    void (*evicting)(struct Contents *contents, const CacheEntry *entry);
} Contents;

/* A value to store. */
typedef struct Fill {
    Time expires;
    Version version;
    uint32_t size;
    Time refill; /* how long it took to fetch */
} Fill;

void contents_open(Contents *contents, Memory *memory, const TierSpec *tier, bool has_version);

static inline CacheEntry *contents_entry(const Contents *contents, RecordId id)
{
    return key_table_at(&contents->table, id);
}

static inline Version entry_version(const Contents *contents, const CacheEntry *entry)
{
    return contents->has_version ? entry->extras[0].version : 0;
}

static inline uint32_t entry_size(const Contents *contents, const CacheEntry *entry)
{
    return contents->has_details ? entry->extras[contents->has_version].details.size : 0;
}

static inline double entry_refill(const Contents *contents, const CacheEntry *entry)
{
    assert_costly(contents->has_details);
    return entry->extras[contents->has_version].details.refill_ns;
}

static inline void footprint_add(const Contents *contents, Footprint *footprint,
                                 const CacheEntry *entry)
{
    footprint->entries++;
    footprint->bytes += entry_size(contents, entry);
}

static inline void footprint_subtract(const Contents *contents, Footprint *footprint,
                                      const CacheEntry *entry)
{
    assert_costly(footprint->entries > 0 && footprint->bytes >= entry_size(contents, entry));
    footprint->entries--;
    footprint->bytes -= entry_size(contents, entry);
}

/* The weight of some entries is their size in the capacity's unit, either entries or bytes. */
static inline uint64_t contents_weight(const Contents *contents, Footprint footprint)
{
    return contents->spec->capacity.in_bytes ? footprint.bytes : footprint.entries;
}

static inline bool contents_has_room(const Contents *contents, uint32_t node, uint64_t weight)
{
    return contents_weight(contents, contents->held[node]) + weight <= contents->spec->capacity.max;
}

/* Adds or overwrites an entry, evicting others if the node is full. Returns NULL for a value that
 * is larger than the node. */
CacheEntry *contents_store(Contents *contents, uint64_t key, uint32_t node, const Fill *fill);
void contents_remove(Contents *contents, RecordId id);
/* Removes the key's entry, if the node has one. */
void contents_delete(Contents *contents, uint64_t key, uint32_t node);

/* Evicts until the node has room for this weight. */
void contents_make_room(Contents *contents, uint32_t node, uint64_t weight);

/* Adds an entry in two steps, for prewarming, which learns the order of the entries only after it
 * has chosen them all. Between the steps, the entry takes up room but the policy does not know of
 * it. */
RecordId contents_reserve(Contents *contents, uint64_t key, uint32_t node, const Fill *fill);
void contents_add_to_policy(Contents *contents, RecordId id);
/* Undoes contents_reserve. */
void contents_release(Contents *contents, RecordId id);

void contents_sweep_now(Contents *contents, Time now);

/* Occasionally removes the entries that can no longer be served. In a cache without a capacity,
 * nothing else would. */
static inline void contents_sweep(Contents *contents, Time now)
{
    if (contents->table.count >= contents->sweep_at)
        contents_sweep_now(contents, now);
}

/* As key_table_prefetch_records, and also prefetches what the policy will need. */
void contents_prefetch(const Contents *contents, const uint64_t *keys, const uint32_t *nodes,
                       RecordId *hints, size_t count);
