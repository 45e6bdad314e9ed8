/* The share of reads that are stale, as a function of the time since their key's last acknowledged
 * write. The bins are on a logarithmic scale. */
#pragma once

#include "engine/time.h"

#include <stdbool.h>
#include <stddef.h>

enum { AGE_BINS = 36 };

typedef struct Freshness {
    uint64_t reads[AGE_BINS];
    uint64_t stale[AGE_BINS];
} Freshness;

void freshness_count(Freshness *freshness, Time age, bool is_stale);

/* The middle of a bin, in seconds. The first and the last take in all beyond them. */
double freshness_age(size_t bin);

/* Of a bin's reads; NaN if they are too few. */
double freshness_stale_share(const Freshness *freshness, size_t bin);
