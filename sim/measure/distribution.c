#include "measure/distribution.h"

#include <math.h>

static Distribution from_histogram(const Histogram *histogram, uint64_t total)
{
    size_t rows = 0;
    for (size_t row = 0; row < HISTOGRAM_ROWS; row++)
        rows += histogram->rows[row] != NULL;
    Distribution result = {g_new(Bin, MIN(rows * HISTOGRAM_ROW, histogram->count)), 0, total};
    for (size_t row = 0; histogram->count > 0 && row < HISTOGRAM_ROWS; row++)
        for (size_t i = 0; histogram->rows[row] && i < HISTOGRAM_ROW; i++)
            if (histogram->rows[row][i].count > 0)
                result.bins[result.bin_count++] =
                    (Bin){row * HISTOGRAM_ROW + i, histogram->rows[row][i]};
    return result;
}

Distributions distributions_from(const Latencies *latencies)
{
    Distributions result = {
        .reported = from_histogram(&latencies->not_ok, latencies->not_ok.count),
        .gated = from_histogram(&latencies->ok, latencies->ok.count),
        .exact_below = latencies_exact_below(latencies),
    };
    distribution_add(&result.reported, &result.gated);
    result.gated.total = latencies_requests(latencies);
    return result;
}

void distribution_clear(Distribution *distribution)
{
    g_free(distribution->bins);
    *distribution = (Distribution){0};
}

void distributions_clear(Distributions *distributions)
{
    distribution_clear(&distributions->reported);
    distribution_clear(&distributions->gated);
}

void distribution_add(Distribution *distribution, const Distribution *other)
{
    const Bin *first = distribution->bins;
    const Bin *second = other->bins;
    Bin *merged = g_new(Bin, distribution->bin_count + other->bin_count);
    size_t count = 0;
    for (size_t i = 0, j = 0; i < distribution->bin_count || j < other->bin_count; count++) {
        const uint64_t first_index = i < distribution->bin_count ? first[i].index : UINT64_MAX;
        const uint64_t second_index = j < other->bin_count ? second[j].index : UINT64_MAX;
        merged[count] = first_index <= second_index ? first[i++] : second[j++];
        if (first_index == second_index) {
            merged[count].bucket.count += second[j].bucket.count;
            merged[count].bucket.sum += second[j++].bucket.sum;
        }
    }
    g_free(distribution->bins);
    *distribution =
        (Distribution){g_renew(Bin, merged, count), count, distribution->total + other->total};
}

size_t distribution_find(const Distribution *distribution, double quantile)
{
    uint64_t rank = histogram_rank(quantile, distribution->total);
    size_t position = 0;
    for (; position < distribution->bin_count && rank > distribution->bins[position].bucket.count;
         position++)
        rank -= distribution->bins[position].bucket.count;
    return position;
}

/* To whole nanoseconds, as a sum of millions of equal times has been rounded along the way. */
static double mean_seconds(const Bin *bin)
{
    return round(bin->bucket.sum / (double)bin->bucket.count) / (double)TIME_SECOND;
}

double distribution_quantile(const Distribution *distribution, double quantile)
{
    const size_t position = distribution_find(distribution, quantile);
    if (position == distribution->bin_count)
        return distribution->total > 0 ? INFINITY : NAN;
    return mean_seconds(&distribution->bins[position]);
}

double distribution_quantile_bound(const Distribution *distribution, double quantile,
                                   BoundSide side)
{
    const size_t position = distribution_find(distribution, quantile);
    const size_t beside = side == SIDE_ABOVE ? position + 1 : position - 1;
    if (position >= distribution->bin_count || beside >= distribution->bin_count)
        return distribution_quantile(distribution, quantile);
    const Bin *own = &distribution->bins[position];
    const Bin *neighbour = &distribution->bins[beside];
    const bool is_continuous = (int64_t)neighbour->index == (int64_t)own->index + side &&
                               3 * neighbour->bucket.count >= own->bucket.count;
    return is_continuous ? (mean_seconds(own) + mean_seconds(neighbour)) / 2 : mean_seconds(own);
}
