/* A log-linear histogram of times, like HdrHistogram, with buckets that are under 0.8% wide. Unlike
 * there, a bucket stands for the mean of the times in it, so a constant delay is reported exactly.
 */
#pragma once

#include "base/checks.h"
#include "engine/memory.h"
#include "engine/time.h"

enum { HISTOGRAM_ROW_BITS = 7, HISTOGRAM_ROW = 1 << HISTOGRAM_ROW_BITS, HISTOGRAM_ROWS = 57 };

typedef struct Bucket {
    uint64_t count;
    double sum;
} Bucket;

/* Starts zeroed. */
typedef struct Histogram {
    uint64_t count;
    Time max;
    Bucket *rows[HISTOGRAM_ROWS]; /* one for each doubling, allocated when first used */
} Histogram;

void histogram_record(Histogram *histogram, Memory *memory, Time time);

/* Times on their way into a histogram. Recording many at once lets their cache misses overlap, and
 * a time that keeps recurring, as a constant delay does, is only counted. It starts zeroed. */
enum { HISTOGRAM_BATCH = 64 };
typedef struct HistogramBatch {
    Time recurring;
    uint64_t recurrences;
    size_t count;
    Time times[HISTOGRAM_BATCH];
} HistogramBatch;

/* Returns whether the batch is now full, and must be flushed. */
static inline bool histogram_batch_add(HistogramBatch *batch, Time time)
{
    if (time == batch->recurring) {
        batch->recurrences++;
        return false;
    }
    assert_costly(batch->count < HISTOGRAM_BATCH);
    batch->times[batch->count] = time;
    return ++batch->count == HISTOGRAM_BATCH;
}

/* Records the batch's times, and empties it. Returns their sum, in nanoseconds. */
double histogram_batch_flush(HistogramBatch *batch, Histogram *histogram, Memory *memory);

void histogram_add(Histogram *histogram, Memory *memory, const Histogram *other);
void histogram_clear(Histogram *histogram);

/* Of all its times, in nanoseconds. */
double histogram_sum(const Histogram *histogram);

/* The nearest rank of a quantile among this many, from 1. */
uint64_t histogram_rank(double quantile, uint64_t total);

/* The times, in seconds, at rising `quantiles` of a population of `total`, of which those that the
 * histogram lacks are infinite. Returns the population's mean. All are NaN if `total` is 0. */
double histogram_quantiles(const Histogram *histogram, uint64_t total, const double *quantiles,
                           double *seconds, size_t count);
