#include "report/decision/price.h"

#include <math.h>

static bool is_last_tier(const Column *column, const ComponentRecord *component)
{
    return !column_first_callee(column, component);
}

static bool is_workload(const Column *column, const ComponentRecord *component)
{
    (void)column;
    return component_is(component, WORKLOAD_KIND);
}

static bool is_filter(const Column *column, const ComponentRecord *component)
{
    (void)column;
    return component_is(component, "filter");
}

/* Whether the last tier has a peak that neither its mean rate nor Poisson noise explains. */
static bool has_a_surge(const Column *column, const ComponentRecord *component)
{
    const double rate = column_mean(column, "%s.rate", component->name);
    const double noise = 5 * sqrt(rate / column->variant->window);
    return is_last_tier(column, component) &&
           column_mean(column, "%s.peak_rate", component->name) > 1.2 * rate + noise;
}

/* A recovery within one point is worth naming only if the table has it. */
static bool is_slow_to_recover(const Column *column, const ComponentRecord *component)
{
    return column_mean(column, "%s.recovery_time", component->name) >
               column->variant->point_width ||
           column_has_row(column, component, ".recovery_time");
}

const Price PRICE_SUCCESS = {10, ".success", "the success rate of", true, .matters = is_workload};
const Price PRICE_RECOVERED = {11, ".recovered", "the chance of recovery for",
                               .is_more_better = true};
const Price PRICE_RECOVERY_TIME = {12, ".recovery_time", "the recovery time of",
                                   .matters = is_slow_to_recover};
const Price PRICE_LOST_WRITES = {12, ".lost_writes", .words = "the lost writes of"};
const Price PRICE_FALSE_NEGATIVES = {13, ".false_negatives", .words = "the false negatives of"};
const Price PRICE_REJECTIONS = {13, ".rejected_share", .words = "the rejected requests of"};

/* A variant may pass by pausing or throttling its own clients. */
const Price PRICE_TRAFFIC = {14, ".requests", "the request count of", true, .matters = is_workload};

const Price PRICE_MEAN_LATENCY = {20, ".latency_mean", "the mean latency of",
                                  .falls_with_traffic = true, .matters = is_workload};
const Price PRICE_WORST_LATENCY = {21, ".worst_p99", "the worst p99 latency of",
                                   .falls_with_traffic = true};
const Price PRICE_FAILOVER = {22, ".failover_time", .words = "the failover time of"};

const Price PRICE_STALE_READS = {30, ".stale_reads", .words = "the stale reads of"};
const Price PRICE_EXPIRED_ANSWERS = {31, ".stale_share", .words = "the expired answers of"};
const Price PRICE_STALE_AGE = {32, ".stale_age_mean", .words = "the age of the stale reads of"};
const Price PRICE_LINEARIZABLE = {32, ".linearizable", "the linearizable runs of",
                                  .is_more_better = true};
const Price PRICE_SIBLINGS = {33, ".siblings", .words = "the reads with siblings from"};

const Price PRICE_LOAD = {40, ".rate", "the mean load on", .falls_with_traffic = true,
                          .matters = is_last_tier};
const Price PRICE_PEAK_LOAD = {41, ".peak_rate", "the peak load on", .falls_with_traffic = true,
                               .matters = has_a_surge};
const Price PRICE_IMBALANCE = {42, ".imbalance", "the imbalance of",
                               .matters = column_shows_imbalance};
const Price PRICE_ATTEMPTS = {43, ".amplification", "the attempts per request of",
                              .falls_with_traffic = true};
const Price PRICE_ELECTIONS = {43, ".elections", .words = "the elections in"};
const Price PRICE_HOT_KEY_COST = {43, ".hot_key_cost", .words = "the requests per call to"};
const Price PRICE_WASTE = {44, ".wasted_work", "the wasted work of", .falls_with_traffic = true};
const Price PRICE_FILTER_SIZE = {45, ".bytes", "the memory of", .matters = is_filter};
const Price PRICE_BURST = {45, ".worst_burst", "the worst burst through",
                           .falls_with_traffic = true};

const Price PRICE_MOVED_KEYS = {50, ".remap_fraction", .words = "the keys moved in"};
const Price PRICE_NEEDLESS_MOVES = {51, ".remap_needless", .words = "the keys moved needlessly in"};
const Price PRICE_MIGRATION_TIME = {52, ".migration_time", .words = "the time to move the keys of"};
