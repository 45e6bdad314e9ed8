/* Parts of a run, which hold packed replications in place of variants. */
#pragma once

#include "results/results.h"

enum { MAX_PARTS = 1000000 };

typedef struct RunPart {
    unsigned number; /* from 1 */
    unsigned count;
} RunPart;

/* The status of one that has finished, for the caller to g_free. */
char *part_status(RunPart part);

typedef struct PartRecord {
    int64_t run;
    RunPart part;
    uint64_t seed;
    const char *version;
    const char *source;
    const char *file;
    const char *chosen; /* the names given with --variant, one a line */
} PartRecord;

void results_add_part(Results *results, int64_t run, RunPart part, const char *chosen);
void results_add_replication(Results *results, int64_t run, uint64_t job, GBytes *bytes);

/* Only those that finished. */
const PartRecord *results_read_parts(Results *results, Arena *arena, size_t *count);

/* Copies the replications of those in `source` to a temporary store that belongs to `results`. */
void results_gather_replications(Results *results, Results *source);
/* NULL if that job's is not among them. */
GBytes *results_read_gathered(Results *results, uint64_t job);
