#include "measure/freshness.h"

#include <glib.h>
#include <math.h>

enum { BINS_PER_DECADE = 5, FIRST_AGE_NS = 10000, MIN_READS = 20 };

double freshness_age(size_t bin)
{
    return time_seconds(FIRST_AGE_NS) * pow(10, (double)bin / BINS_PER_DECADE);
}

static size_t age_bin(Time age)
{
    const float octaves = log2f((float)MAX(age, FIRST_AGE_NS) / FIRST_AGE_NS);
    const size_t half_bins = (size_t)(octaves * (float)(2 * BINS_PER_DECADE * G_LOG_2_BASE_10));
    return MIN((half_bins + 1) / 2, AGE_BINS - 1);
}

void freshness_count(Freshness *freshness, Time age, bool is_stale)
{
    const size_t bin = age_bin(age);
    freshness->reads[bin]++;
    freshness->stale[bin] += is_stale;
}

double freshness_stale_share(const Freshness *freshness, size_t bin)
{
    const double reads = (double)freshness->reads[bin];
    return reads >= MIN_READS ? (double)freshness->stale[bin] / reads : NAN;
}
