/* What a workload asks for: the key, operation and source of each request. They are drawn in
 * batches, so that the tiers can prefetch what they will need. */
#pragma once

#include "keys/popularity.h"
#include "tiers/tier.h"
#include "workload/workload_spec.h"

enum { TRAFFIC_BATCH = PREFETCH_BATCH };

typedef struct Traffic {
    Request *next;            /* in the batch */
    const Request *ready;     /* past the last that has its key */
    const WorkloadSpec *spec; /* the live copy */
    Cluster *cluster;
    Tier *tier;
    uint32_t first_source;
    uint64_t *keys_made; /* by monotonic writes; shared by workloads with the same first key */
    Popularity popularity;
    Random key_random;
    Random operation_random;
    Random source_random;
    Random further_key_random;
    Request batch[TRAFFIC_BATCH]; /* under monotonic order, with ranks in place of keys */
    uint64_t keys[TRAFFIC_BATCH]; /* the same again, for the loops that work on them all */
    double operation_draws[TRAFFIC_BATCH];
} Traffic;

void traffic_open(Traffic *traffic, const Component *workload, const WorkloadSpec *spec,
                  Tier *tier);

/* Follows a change of the settings, from the next request on. */
void traffic_reconfigure(Traffic *traffic);

/* Takes up to a batch of recorded requests in place of drawn ones. */
void traffic_load_batch(Traffic *traffic, const TraceRow *rows, size_t count);

/* Gives a branch of a fan-out another of the workload's keys, without shifting its own traffic. */
void traffic_draw_further_key(Traffic *traffic, Request *request);

/* Moves `ready` on. */
void traffic_make_ready(Traffic *traffic);

/* Valid until the next call. */
static inline const Request *traffic_next(Traffic *traffic)
{
    if (traffic->next == traffic->ready)
        traffic_make_ready(traffic);
    return traffic->next++;
}
