/* Workloads draw their requests in batches, so that each tier on their way can find the keys'
 * owners in one tight loop, and prefetch their records. A tier keeps what it found as hints, in a
 * ring that `Request.hint_index` points into. The ring holds several batches, as a request may
 * reach a tier long after it was drawn.
 *
 * Hints only save time. Each is checked before it is used, so one that has been overwritten changes
 * no result. */
#pragma once

#include "placement/placement.h"
#include "request/cluster.h"

enum { PREFETCH_BATCH = KEY_TABLE_PREFETCH_BATCH };
#define NO_OWNER UINT32_MAX

/* Each array has `Cluster.hint_count` items. */
typedef struct PrefetchHints {
    uint64_t *keys;
    uint32_t *owners;  /* under the present placement, or NO_OWNER */
    RecordId *records; /* for the tier's kind; see key_table_prefetch_records */
} PrefetchHints;

enum { HINT_BYTES = sizeof(uint64_t) + sizeof(uint32_t) + sizeof(RecordId) };

/* One batch's part of those arrays, for a kind to prefetch from. */
typedef struct PrefetchBatch {
    const uint64_t *keys;
    const uint32_t *owners; /* NULL if the placement does not go by key */
    RecordId *records;
    size_t count;
} PrefetchBatch;

/* The length of the ring, for so many workloads. */
uint32_t hints_count_for(size_t workload_count);

PrefetchHints hints_make(const Cluster *cluster);

/* The `hint_index` of the first request of a new batch. The rest follow it. */
static inline uint16_t hints_take_batch(Cluster *cluster)
{
    const uint32_t first = cluster->next_hint;
    cluster->next_hint = (first + PREFETCH_BATCH) % cluster->hint_count;
    return (uint16_t)first;
}

/* Stores the keys of the batch that begins at `first`, with their owners. */
PrefetchBatch hints_prepare(const PrefetchHints *hints, const Placement *placement, uint16_t first,
                            const uint64_t *keys, size_t count);

void hints_forget_owners(const PrefetchHints *hints, const Cluster *cluster);

/* The owner of the request's key, or NO_OWNER if there is no hint of it. */
static inline uint32_t hints_owner(const PrefetchHints *hints, const Request *request)
{
    return hints->keys[request->hint_index] == request->key ? hints->owners[request->hint_index]
                                                            : NO_OWNER;
}
