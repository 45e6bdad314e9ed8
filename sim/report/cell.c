#include "report/cell.h"

#include <math.h>

#include "schema/metric.h"

static Shift find_shift(Estimate difference, const MetricRecord *value,
                        const MetricRecord *reference)
{
    /* A t interval is not valid for a few yes-or-no samples. */
    if ((isnan(difference.low) && isnan(difference.high)) || value->unit == UNIT_YES_NO)
        return SHIFT_UNMEASURED;
    const double rounding = 1e-12 * fabs(reference->estimate.mean);
    if (difference.low > rounding && !reference->at_least)
        return SHIFT_UP;
    if (difference.high < -rounding && !value->at_least)
        return SHIFT_DOWN;
    if (value->at_least || reference->at_least)
        return SHIFT_UNKNOWN;
    return difference.high - difference.low <= rounding ? SHIFT_NONE : SHIFT_UNCLEAR;
}

static bool is_percentile(const MetricRecord *metric)
{
    const char *dot = strrchr(metric->name, '.');
    g_autofree char *name = dot ? g_strndup(dot + 1, strcspn(dot + 1, "@")) : g_strdup("");
    return !isnan(metric_quantile(name));
}

/* A pooled percentile is not the mean of its samples, so they are used only to estimate the
 * correlation between the two variants. */
static Estimate percentile_difference(const MetricRecord *value, const MetricRecord *reference,
                                      size_t pairs, size_t max)
{
    const Estimate paired = estimate_paired_difference(value->samples, reference->samples, pairs);
    if (pairs == max && paired.low == 0 && paired.high == 0 &&
        value->estimate.mean == reference->estimate.mean)
        return paired;
    const double correlation = paired_correlation(value->samples, reference->samples, pairs) *
                               sqrt((double)pairs / (double)max);
    return estimate_difference_of(value->estimate, reference->estimate, correlation);
}

static Estimate find_difference(const VariantRecord *own, const MetricRecord *value,
                                const VariantRecord *other, const MetricRecord *reference)
{
    const size_t pairs = own->seed == other->seed ? MIN(own->replications, other->replications) : 0;
    if (is_percentile(value))
        return percentile_difference(value, reference, pairs,
                                     MAX(own->replications, other->replications));
    if (pairs > 0)
        return estimate_paired_difference(value->samples, reference->samples, pairs);
    return estimate_unpaired_difference(value->samples, own->replications, reference->samples,
                                        other->replications);
}

ComparisonCell cell_make(const Column *column, const MetricRecord *value, const Column *other,
                         const MetricRecord *reference)
{
    if (!value || !reference)
        return (ComparisonCell){value, .difference = {NAN, NAN, NAN, 0}};
    const Estimate difference = find_difference(column->variant, value, other->variant, reference);
    return (ComparisonCell){value, difference, find_shift(difference, value, reference),
                            value->at_least || reference->at_least};
}
