/* The metrics of a cache. */
#include "tiers/cache/cache.h"

#include <math.h>

static double reads(Reading reading)
{
    const double *sums = tier_tally(reading)->sums;
    return sums[SUM_HITS] + sums[SUM_MISSES];
}

static double hit_ratio(Reading reading)
{
    return ratio(tier_tally(reading)->sums[SUM_HITS], reads(reading));
}

/* A miss that may be answered stale counts when its fetch ends, as the stale answer does. */
static double decided_reads(Reading reading)
{
    return reads(reading) - tier_tally(reading)->sums[SUM_UNDECIDED];
}

static double stale_share(Reading reading)
{
    return ratio(tier_tally(reading)->sums[SUM_STALE_HITS], decided_reads(reading));
}

static double byte_hit_ratio(Reading reading)
{
    const double *sums = tier_tally(reading)->sums;
    return ratio(sums[SUM_HIT_BYTES], sums[SUM_HIT_BYTES] + sums[SUM_MISSED_BYTES]);
}

static double peak(Reading reading)
{
    return tier_tally(reading)->peaks[reading.which];
}

static double fetches(Reading reading)
{
    return tier_tally(reading)->sums[SUM_FETCHES];
}

/* A fetch that is answered as it begins adds to both sums in the same interval, so this is never
 * negative. */
static double reads_sent(Reading reading)
{
    return fetches(reading) + tier_tally(reading)->sums[SUM_EXTRA_READS];
}

/* A span can have fetches but no start of a herd. They then belong to a herd that began before it.
 */
static double herds(Reading reading)
{
    return fetches(reading) > 0 ? fmax(tier_tally(reading)->sums[SUM_HERDS], 1) : 0;
}

static double herd_mean(Reading reading)
{
    return ratio(fetches(reading), herds(reading));
}

static double herd_single(Reading reading)
{
    const double *sums = tier_tally(reading)->sums;
    return ratio(fmax(sums[SUM_HERDS] - sums[SUM_MULTI_FETCH_HERDS], 0), herds(reading));
}

static double writes(Reading reading)
{
    return tier_tally(reading)->sums[SUM_WRITES];
}

const Metric CACHE_METRICS[] = {
    {METRIC("hit_ratio", UNIT_SHARE, hit_ratio), .trials = reads, .traits = METRIC_SERIES,
     .help = "The share of reads answered without waiting for a fetch."},
    {METRIC("byte_hit_ratio", UNIT_SHARE, byte_hit_ratio), .trials = reads,
     .help = "The hit ratio, with each read weighed by the size of its value."},
    {METRIC("stale_share", UNIT_SHARE, stale_share), .trials = decided_reads,
     .traits = METRIC_SERIES | METRIC_IF_ANY,
     .help = "The share of reads answered from an entry that had expired."},
    {METRIC("fetches", UNIT_COUNT, reads_sent),
     .help = "Reads really sent to the next tier: after coalescing and any breaker, and with "
             "refreshes, retries and hedges."},
    {METRIC("herd_mean", UNIT_COUNT, herd_mean), .traits = METRIC_AVERAGE,
     .help = "Fetches of one key that overlap in time form one herd. This is their mean size."},
    {METRIC("herd_max", UNIT_COUNT, peak), .which = PEAK_HERD,
     .traits = METRIC_SERIES | METRIC_EXTREME,
     .help = "The largest herd: the most fetches of one key that were under way at once."},
    {METRIC("herd_single", UNIT_SHARE, herd_single),
     .help = "The share of herds (overlapping fetches of one key) that are a single fetch."},
    {METRIC("evictions", UNIT_COUNT, tier_sum), .which = SUM_EVICTIONS,
     .help = "Entries dropped to make room."},
    {METRIC("stale_sets", UNIT_COUNT, tier_sum), .which = SUM_STALE_SETS,
     .traits = METRIC_SERIES | METRIC_IF_ANY,
     .help = "Fills that stored an old value after a write had invalidated it."},
    {METRIC("dirty_max", UNIT_COUNT, peak), .which = PEAK_DIRTY,
     .traits = METRIC_SERIES | METRIC_IF_ANY | METRIC_EXTREME,
     .help = "The most keys at once whose latest write was acknowledged and not yet saved."},
    {METRIC("lost_writes", UNIT_COUNT, tier_sum), .which = SUM_LOST_WRITES, .trials = writes,
     .evidence = EVIDENCE_OF_WRITES, .traits = METRIC_WORST_HIGH | METRIC_SERIES | METRIC_IF_ANY,
     .help = "Acknowledged writes that a crash destroyed before they were saved or replaced."},
    {0},
};
