/* The entries on all of a cache's nodes. An eviction policy keeps them in order. */
#pragma once

#include "measure/versions.h"
#include "tiers/cache/cache_spec.h"

/* The low bits of `record.marks` are the policy's. */
enum { MARK_REFRESHING = 1U << 30, MARK_DIRTY = 1U << 29 };

typedef struct Entry {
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
} Entry;

/* Both measures are kept, as a `set` event may change which one the capacity is in. */
typedef struct Bulk {
    uint64_t entries;
    uint64_t bytes;
} Bulk;

typedef struct Contents {
    KeyTable table;
    const CacheSpec *spec;
    const Policy *policy; /* NULL if nothing can ever be evicted */
    char *policy_states;  /* one for each node */
    Bulk *held;           /* by each node */
    bool has_version;
    bool has_details;
    size_t sweep_at; /* the count of entries at which dead ones are next cleared away */
    /* Told of each entry that is about to be evicted. It must not add or remove any. Optional. */
    void (*evicting)(struct Contents *contents, const Entry *entry);
} Contents;

/* A value to store. */
typedef struct Fill {
    Time expires;
    Version version;
    uint32_t size;
    Time refill; /* how long it took to get */
} Fill;

void contents_open(Contents *contents, Memory *memory, const TierSpec *tier, bool has_version);

static inline Entry *contents_entry(const Contents *contents, RecordId id)
{
    return key_table_at(&contents->table, id);
}

static inline Version entry_version(const Contents *contents, const Entry *entry)
{
    return contents->has_version ? entry->extras[0].version : 0;
}

static inline uint32_t entry_size(const Contents *contents, const Entry *entry)
{
    return contents->has_details ? entry->extras[contents->has_version].details.size : 0;
}

static inline double entry_refill(const Contents *contents, const Entry *entry)
{
    return entry->extras[contents->has_version].details.refill_ns;
}

static inline void bulk_add(const Contents *contents, Bulk *bulk, const Entry *entry)
{
    bulk->entries++;
    bulk->bytes += entry_size(contents, entry);
}

static inline void bulk_subtract(const Contents *contents, Bulk *bulk, const Entry *entry)
{
    bulk->entries--;
    bulk->bytes -= entry_size(contents, entry);
}

/* A weight is in the capacity's unit. */
static inline uint64_t contents_weigh(const Contents *contents, Bulk bulk)
{
    return contents->spec->capacity.in_bytes ? bulk.bytes : bulk.entries;
}

static inline bool contents_has_room(const Contents *contents, uint32_t node, uint64_t weight)
{
    return contents_weigh(contents, contents->held[node]) + weight <= contents->spec->capacity.max;
}

/* Adds or overwrites an entry, evicting others if the node is full. Returns NULL for a value that
 * is larger than the node. */
Entry *contents_store(Contents *contents, uint64_t key, uint32_t node, const Fill *fill);
void contents_remove(Contents *contents, RecordId id);
/* Removes the key's entry, if the node has one. */
void contents_delete(Contents *contents, uint64_t key, uint32_t node);

/* Evicts until the node has room for this weight. */
void contents_make_room(Contents *contents, uint32_t node, uint64_t weight);

/* The two halves of adding an entry, for a start, which learns their order only afterwards. Until
 * the second, the entry takes up room and is unknown to the policy. */
RecordId contents_reserve(Contents *contents, uint64_t key, uint32_t node, const Fill *fill);
void contents_enlist(Contents *contents, RecordId id);
/* Undoes the first half. */
void contents_release(Contents *contents, RecordId id);

void contents_sweep_now(Contents *contents, Time now);

/* Now and then, drops what can no longer be served. Without a capacity, nothing else would. */
static inline void contents_sweep(Contents *contents, Time now)
{
    if (contents->table.count >= contents->sweep_at)
        contents_sweep_now(contents, now);
}

/* As key_table_prefetch_records, and also prefetches what the policy will need. */
void contents_prefetch(const Contents *contents, const uint64_t *keys, const uint32_t *nodes,
                       RecordId *guesses, size_t count);
