#include "measure/histogram.h"

#include <math.h>
#include <string.h>

/* Times below HISTOGRAM_ROW have a bucket each. Above that, a double's exponent gives the row, and
 * the top bits of its mantissa the bucket. */
static inline size_t bucket_index(Time time)
{
    enum { MANTISSA_BITS = 52, EXPONENT_BIAS = 1023 };
    enum { FIRST_INDEX = (EXPONENT_BIAS + HISTOGRAM_ROW_BITS - 1) * HISTOGRAM_ROW };
    if (time < HISTOGRAM_ROW)
        return (size_t)time;
    const double as_double = (double)time;
    uint64_t bits = 0;
    memcpy(&bits, &as_double, sizeof bits);
    return (bits >> (MANTISSA_BITS - HISTOGRAM_ROW_BITS)) - FIRST_INDEX;
}

static inline void add_to_bucket(Histogram *histogram, Memory *memory, Time time, uint64_t count)
{
    const size_t index = bucket_index(time);
    assert_costly(time >= 0 && index < (size_t)HISTOGRAM_ROWS * HISTOGRAM_ROW);
    Bucket **row = &histogram->rows[index / HISTOGRAM_ROW];
    if (__builtin_expect(!*row, 0))
        *row = MEMORY_NEW(memory, Bucket, HISTOGRAM_ROW);
    Bucket *bucket = &(*row)[index % HISTOGRAM_ROW];
    bucket->count += count;
    bucket->sum += (double)time * (double)(int64_t)count;
}

void histogram_record(Histogram *histogram, Memory *memory, Time time)
{
    add_to_bucket(histogram, memory, time, 1);
    histogram->count++;
    histogram->max = MAX(histogram->max, time);
}

double histogram_batch_flush(HistogramBatch *batch, Histogram *histogram, Memory *memory)
{
    const size_t count = batch->count;
    Time max = histogram->max;
    double sum = (double)batch->recurring * (double)batch->recurrences;
    if (batch->recurrences > 0) {
        add_to_bucket(histogram, memory, batch->recurring, batch->recurrences);
        max = MAX(max, batch->recurring);
    }
    for (size_t i = 0; i < count; i++) {
        const Time time = batch->times[i];
        add_to_bucket(histogram, memory, time, 1);
        max = MAX(max, time);
        sum += (double)time;
    }
    histogram->count += count + batch->recurrences;
    histogram->max = max;
    if (count >= 2 && count > batch->recurrences &&
        batch->times[count - 1] == batch->times[count - 2])
        batch->recurring = batch->times[count - 1];
    batch->recurrences = 0;
    batch->count = 0;
    return sum;
}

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

/* The factor just below 1 keeps a rounding error from making the ceiling of 0.99 * 100 equal to
 * 100. */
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
    assert_costly(histogram->count <= total);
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
