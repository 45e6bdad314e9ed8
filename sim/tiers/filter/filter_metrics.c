#include "tiers/filter/filter.h"

#include <math.h>

static const Filter *filter_of(Reading reading)
{
    return ((const Tier *)reading.subject)->state;
}

static FilterType type_of(Reading reading)
{
    return filter_spec(&filter_of(reading)->tier->spec)->type;
}

static double reads(Reading reading)
{
    return tier_tally(reading)->sums[SUM_READS];
}

static double missing_reads(Reading reading)
{
    return tier_tally(reading)->sums[SUM_MISSING];
}

static double false_positive_rate(Reading reading)
{
    return ratio(tier_tally(reading)->sums[SUM_FALSE_POSITIVES], missing_reads(reading));
}

static double screened_share(Reading reading)
{
    return ratio(tier_tally(reading)->sums[SUM_SCREENED], reads(reading));
}

static double bytes(Reading reading)
{
    return filter_bytes(&filter_of(reading)->tier->spec);
}

static double fill(Reading reading)
{
    const double keys = tier_tally(reading)->peaks[PEAK_KEYS];
    const double sized_for = (double)filter_sized_for(&filter_of(reading)->tier->spec);
    return tier_tally(reading)->sums[SUM_READS] > 0 ? keys / sized_for : NAN;
}

static double full(Reading reading)
{
    return type_of(reading) == FILTER_CUCKOO ? (double)filter_of(reading)->cells.is_full : NAN;
}

static double saturated(Reading reading)
{
    return type_of(reading) == FILTER_COUNTING ? (double)filter_of(reading)->cells.saturated : NAN;
}

const Metric FILTER_METRICS[] = {
    {METRIC("false_positive_rate", UNIT_SHARE, false_positive_rate), .trials = missing_reads,
     .traits = METRIC_SERIES,
     .help = "Of the reads of absent and deleted keys, the share that it let through."},
    {METRIC("false_negatives", UNIT_COUNT, tier_sum), .which = SUM_FALSE_NEGATIVES, .trials = reads,
     .help = "Reads of keys that exist, which it turned away."},
    {METRIC("screened", UNIT_COUNT, tier_sum), .which = SUM_SCREENED,
     .help = "Reads that it answered with a definite no."},
    {METRIC("screened_share", UNIT_SHARE, screened_share), .trials = reads,
     .help = "The share of its reads that it answered with a definite no."},
    {METRIC("bytes", UNIT_BYTES, bytes), .help = "The size of one whole copy of the filter."},
    {METRIC("fill", UNIT_FACTOR, fill), .traits = METRIC_SERIES,
     .help = "The most keys that a read found in it, as a multiple of `sized_for`."},
    {METRIC("full", UNIT_YES_NO, full),
     .help = "Whether a cuckoo filter had run out of room by the end of the run."},
    {METRIC("saturated", UNIT_COUNT, saturated),
     .help = "A counting filter's counters that had stuck at 15 by the end of the run."},
    {0},
};
