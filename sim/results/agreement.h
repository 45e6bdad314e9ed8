/* Compares a rerun with the original run, sample by sample and bit for bit. */
#pragma once

#include "results/results.h"

typedef struct Agreement {
    size_t values;       /* of the first run: every metric in every replication */
    size_t differing;    /* those that the second lacks, or has otherwise in any bit */
    const char *variant; /* of one that differs */
    const char *metric;
} Agreement;

Agreement results_agreement(Results *results, Arena *arena, int64_t first, int64_t second);
