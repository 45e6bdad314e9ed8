/* Exact Zipf sampling, by Walker's alias method and rejection sampling. The table fits in the
 * processor's cache for any number of keys.
 *
 * Ranks are grouped into bands so narrow that the weights within one barely differ. The alias table
 * picks a band as if all its ranks weighed as much as its first. A rank is then picked uniformly
 * within the band, and a rejection step, which rarely rejects, corrects the weight. Ranks count
 * from 0. */
#pragma once

#include "engine/memory.h"
#include "engine/random.h"

typedef struct ZipfBand ZipfBand;
typedef struct ZipfColumn ZipfColumn;

typedef struct Zipf {
    double exponent;
    double total_weight;
    size_t band_count;
    ZipfBand *bands;
    ZipfColumn *columns;
} Zipf;

void zipf_open(Zipf *zipf, Memory *memory, uint64_t count, double exponent);
void zipf_close(Zipf *zipf, Memory *memory);

void zipf_draw(const Zipf *zipf, Random *random, uint64_t *ranks, size_t count);

/* The probability of one rank. */
double zipf_share(const Zipf *zipf, uint64_t rank);
