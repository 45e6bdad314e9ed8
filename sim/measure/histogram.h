/* Times in buckets that are under 0.8% wide. A bucket stands for the mean of what fell in it, so
 * a constant delay comes back exactly. */
#pragma once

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

static inline void histogram_record_many(Histogram *histogram, Memory *memory, Time time,
                                         uint64_t count)
{
    const uint64_t ns = (uint64_t)time;
    const unsigned shift =
        (unsigned)(63 - HISTOGRAM_ROW_BITS - __builtin_clzll(ns | HISTOGRAM_ROW));
    const size_t index = ((size_t)shift << HISTOGRAM_ROW_BITS) + (ns >> shift);
    Bucket **row = &histogram->rows[index / HISTOGRAM_ROW];
    if (__builtin_expect(!*row, 0))
        *row = MEMORY_NEW(memory, Bucket, HISTOGRAM_ROW);
    Bucket *bucket = &(*row)[index % HISTOGRAM_ROW];
    bucket->count += count;
    bucket->sum += (double)time * (double)(int64_t)count;
    histogram->count += count;
    histogram->max = MAX(histogram->max, time);
}

static inline void histogram_record(Histogram *histogram, Memory *memory, Time time)
{
    histogram_record_many(histogram, memory, time, 1);
}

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
