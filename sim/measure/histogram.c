#include "measure/histogram.h"

#include <math.h>
#include <string.h>

void histogram_add(Histogram *histogram, Memory *memory, const Histogram *other)
{
    for (size_t row = 0; other->count > 0 && row < HISTOGRAM_ROWS; row++) {
        const Bucket *restrict from = other->rows[row];
        if (!from)
            continue;
        if (!histogram->rows[row])
            histogram->rows[row] = MEMORY_NEW(memory, Bucket, HISTOGRAM_ROW);
        Bucket *restrict to = histogram->rows[row];
        for (size_t i = 0; i < HISTOGRAM_ROW; i++) {
            to[i].count += from[i].count;
            to[i].sum += from[i].sum;
        }
    }
    histogram->count += other->count;
    histogram->max = MAX(histogram->max, other->max);
}

void histogram_clear(Histogram *histogram)
{
    for (size_t row = 0; histogram->count > 0 && row < HISTOGRAM_ROWS; row++)
        if (histogram->rows[row])
            memset(histogram->rows[row], 0, HISTOGRAM_ROW * sizeof(Bucket));
    histogram->count = 0;
    histogram->max = 0;
}

/* The nudge keeps 0.99 * 100 from rounding up to 100. */
uint64_t histogram_rank(double quantile, uint64_t total)
{
    return (uint64_t)fmax(ceil(quantile * (double)total * (1 - 0x1p-50)), 1);
}

static Bucket row_total(const Bucket *row)
{
    Bucket even = {0};
    Bucket odd = {0};
    for (size_t i = 0; i < HISTOGRAM_ROW; i += 2) {
        even = (Bucket){even.count + row[i].count, even.sum + row[i].sum};
        odd = (Bucket){odd.count + row[i + 1].count, odd.sum + row[i + 1].sum};
    }
    return (Bucket){even.count + odd.count, even.sum + odd.sum};
}

double histogram_sum(const Histogram *histogram)
{
    double sum = 0;
    for (size_t row = 0; histogram->count > 0 && row < HISTOGRAM_ROWS; row++)
        if (histogram->rows[row])
            sum += row_total(histogram->rows[row]).sum;
    return sum;
}

static double seconds_at(const Bucket *bucket, uint64_t rank)
{
    for (; rank > bucket->count; bucket++)
        rank -= bucket->count;
    return bucket->sum / (double)bucket->count / (double)TIME_SECOND;
}

double histogram_quantiles(const Histogram *histogram, uint64_t total, const double *quantiles,
                           double *seconds, size_t count)
{
    size_t found = 0;
    Bucket seen = {0};
    for (size_t row = 0; seen.count < histogram->count; row++) {
        if (!histogram->rows[row])
            continue;
        const Bucket here = row_total(histogram->rows[row]);
        for (; found < count && histogram_rank(quantiles[found], total) <= seen.count + here.count;
             found++)
            seconds[found] = seconds_at(histogram->rows[row],
                                        histogram_rank(quantiles[found], total) - seen.count);
        seen = (Bucket){seen.count + here.count, seen.sum + here.sum};
    }
    for (; found < count; found++)
        seconds[found] = total > 0 ? INFINITY : NAN;
    if (total == 0)
        return NAN;
    return seen.count < total ? INFINITY : seen.sum / (double)total / (double)TIME_SECOND;
}
