/* The highest version seen of each key. A write gets its version from whatever first puts it in
 * order, usually a store, and 0 is the value that every key starts with. */
#pragma once

#include "keys/key_table.h"
#include "keys/keys.h"

typedef uint64_t Version;

/* Whether a read that returns this version finds no value. A delete's version is odd. */
static inline bool version_is_missing(uint64_t key, Version version)
{
    return key_is_absent(key) || version % 2 == 1;
}

typedef struct VersionRecord {
    Record record;
    Version version;
    Version stored; /* see request/dataset.h */
} VersionRecord;

typedef struct Versions {
    KeyTable table;
} Versions;

static inline void versions_open(Versions *versions, Memory *memory)
{
    key_table_open(&versions->table, memory, sizeof(VersionRecord));
}

static inline Version versions_get(const Versions *versions, uint64_t key)
{
    const VersionRecord *found = key_table_get(&versions->table, key, 0);
    return found ? found->version : 0;
}

static inline void versions_raise(Versions *versions, uint64_t key, Version version)
{
    VersionRecord *found =
        key_table_at(&versions->table, key_table_ensure(&versions->table, key, 0));
    found->version = MAX(found->version, version);
}
