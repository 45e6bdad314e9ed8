#include "measure/staleness.h"

#include <assert.h>
#include <math.h>

enum { REMEMBERED_VERSIONS = 1 << 23 };

typedef struct AgedRecord {
    VersionRecord newest;
    Time first_at; /* when version 0 was superseded */
    Time newest_at;
    uint64_t last_issued; /* the number of its latest version, acknowledged or not */
} AgedRecord;

void staleness_open(Staleness *staleness, Memory *memory, bool has_ages)
{
    *staleness = (Staleness){.has_ages = has_ages};
    key_table_open(&staleness->acknowledged.table, memory,
                   has_ages ? sizeof(AgedRecord) : sizeof(VersionRecord));
}

/* NULL for version 0, and once newer versions have taken its place. */
static int64_t *superseded_slot(const Staleness *staleness, uint64_t number)
{
    const bool is_kept = number > 0 && staleness->newest - number < REMEMBERED_VERSIONS;
    return is_kept ? &staleness->superseded_at[number % REMEMBERED_VERSIONS] : NULL;
}

void staleness_issue(Staleness *staleness, uint64_t key, Version version)
{
    KeyTable *table = &staleness->acknowledged.table;
    AgedRecord *record = key_table_at(table, key_table_ensure(table, key, 0));
    staleness->newest = version / 2;
    const size_t index = staleness->newest % REMEMBERED_VERSIONS;
    staleness->superseded_at = memory_reserve(table->memory, staleness->superseded_at,
                                              &staleness->capacity, index, sizeof(int64_t));
    staleness->superseded_at[index] = ~(int64_t)record->last_issued;
    record->last_issued = staleness->newest;
}

/* The earlier versions include writes that were never acknowledged, because a read may still return
 * those. */
static void supersede_earlier(const Staleness *staleness, Version version, Time now)
{
    const int64_t *own = superseded_slot(staleness, version / 2);
    for (int64_t link = own ? *own : 0; link < 0;) {
        int64_t *earlier = superseded_slot(staleness, (uint64_t)~link);
        link = earlier ? *earlier : 0;
        if (link < 0)
            *earlier = now;
    }
}

void staleness_acknowledge(Staleness *staleness, uint64_t key, Version version, Time now)
{
    if (!staleness->has_ages) {
        versions_raise(&staleness->acknowledged, key, version);
        return;
    }
    KeyTable *table = &staleness->acknowledged.table;
    AgedRecord *record = key_table_at(table, key_table_ensure(table, key, 0));
    if (version <= record->newest.version)
        return;
    if (record->newest.version == 0)
        record->first_at = now;
    record->newest.version = version;
    record->newest_at = now;
    supersede_earlier(staleness, version, now);
}

/* For a version from too long ago to be remembered, it gives the latest acknowledgement. */
static Time find_superseded_at(const Staleness *staleness, uint64_t key, Version version,
                               bool *is_known)
{
    const AgedRecord *record = key_table_get(&staleness->acknowledged.table, key, 0);
    assert(staleness->has_ages && record);
    const Time *superseded =
        version / 2 == 0 ? &record->first_at : superseded_slot(staleness, version / 2);
    *is_known = superseded && *superseded >= 0;
    return *is_known ? *superseded : record->newest_at;
}

Time staleness_superseded_at(const Staleness *staleness, uint64_t key, Version version)
{
    return find_superseded_at(staleness, key, version, &(bool){false});
}

StaleAge staleness_age(const Staleness *staleness, uint64_t key, Version version, Time began)
{
    if (!staleness->has_ages)
        return (StaleAge){NAN, false};
    bool is_known = false;
    const Time superseded = find_superseded_at(staleness, key, version, &is_known);
    return (StaleAge){time_seconds(MAX(began - superseded, 0)), !is_known};
}

double staleness_expected_memory(double writes)
{
    return MIN(writes, REMEMBERED_VERSIONS) * sizeof(int64_t);
}
