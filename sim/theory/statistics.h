/* 95% confidence intervals. NaN stands for a value that is missing, in and out. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Estimate {
    double mean;
    double low; /* NaN from a single value */
    double high;
    size_t count; /* of the values that it rests on */
} Estimate;

/* The chance that a 95% interval misses on one given side. */
#define TAIL_OF_95 0.025

/* Student's t interval. One infinite value makes the mean and both bounds infinite. */
Estimate estimate_mean(const double *values, size_t count);

/* The same with another chance of missing on each side. */
Estimate estimate_mean_at(const double *values, size_t count, double tail);

/* The same, lengthened on the side of the long tail if the values are clearly skewed, by Hall's
 * transformation (1992). Student's t alone misses on that side far too often. */
Estimate estimate_skewed_mean(const double *values, size_t count, double tail);

double standard_deviation(const double *values, size_t count);

/* The value that Student's t for a mean of this many exceeds with that chance. */
double t_quantile(size_t count, double tail);

/* Bounds that each have 95% of a normal population on their inner side, but for this chance. These
 * are the one-sided tolerance bounds. `mean` is the mean of the values. */
Estimate estimate_tolerance_bounds(const double *values, size_t count, double risk);

/* Clopper and Pearson's exact interval for a share. The counts need not be whole. */
Estimate estimate_binomial(double counted, double trials, double tail);

/* Of two estimates whose intervals need not be symmetric, and that have this correlation. It is the
 * method of variance estimates recovery (Zou and Donner, 2008). An end that is NaN stays so. */
Estimate estimate_difference_of(Estimate value, Estimate baseline, double correlation);

/* Pearson's, over the pairs that have both; 0 if either side never varies. */
double paired_correlation(const double *values, const double *baseline, size_t count);

/* Of `values[i] - baseline[i]`, over the pairs that have both. */
Estimate estimate_paired_difference(const double *values, const double *baseline, size_t count);

/* Of the means of values that do not come in pairs, with Welch's interval. */
Estimate estimate_unpaired_difference(const double *values, size_t count, const double *baseline,
                                      size_t baseline_count);

/* The share of ones among zeros and ones, with Clopper and Pearson's exact interval. */
Estimate estimate_proportion(const double *values, size_t count, double tail);
