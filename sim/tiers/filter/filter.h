/* A filter tier, which screens reads with a Bloom, counting Bloom or cuckoo filter of the keys that
 * exist. This header is shared by the files of this folder. */
#pragma once

#include "tiers/filter/filter_spec.h"
#include "tiers/tier.h"

enum FilterSum { SUM_READS, SUM_SCREENED, SUM_MISSING, SUM_FALSE_POSITIVES, SUM_FALSE_NEGATIVES };
enum FilterPeak { PEAK_KEYS };

/* One set of cells serves all the nodes, which are its shards or copies. */
typedef struct Filter {
    Tier *tier;
    const FilterOps *ops;
    FilterCells cells;
    uint64_t count;    /* of the keys in it */
    uint64_t held_end; /* the workloads' keys below this were in it at the start */
    bool has_new_keys; /* a key beyond the workloads' ranges does not exist until it is written */
    KeyTable changes;  /* of the keys that have been written or deleted */
} Filter;

extern const Metric FILTER_METRICS[];

/* members.c: which keys are in the filter, and which exist. */

/* Adds the keys that it starts with. */
void filter_open_members(Filter *filter);

/* A write or a delete goes on to the next tier, and its reply comes back. */
void filter_begin_change(Filter *filter, const Request *request);
void filter_end_change(Filter *filter, const Request *request, const Reply *reply);

/* Whether a key really exists. Only the metrics use this, to tell false answers from true ones. */
typedef struct KeyTruth {
    Version version; /* the latest that has been acknowledged, to a client or to the filter */
    bool exists;
    bool is_changing;
} KeyTruth;

KeyTruth filter_truth(const Filter *filter, uint64_t key);
