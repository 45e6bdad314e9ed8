#include "report/decision/price.h"

static bool is_last_tier(const Part *part)
{
    return !part->next;
}

static bool is_workload(const Part *part)
{
    return part_is(part, "workload");
}

static bool is_filter(const Part *part)
{
    return part_is(part, "filter");
}

const Price PRICE_SUCCESS = {10, ".success", "success of", true, is_workload};
const Price PRICE_RECOVERED = {11, ".recovered", "recovery of", true, NULL};
const Price PRICE_RECOVERY_TIME = {12, ".recovery_time", "recovery time of", false, NULL};
const Price PRICE_LOST_WRITES = {12, ".lost_writes", "writes lost by", false, NULL};
const Price PRICE_FALSE_NEGATIVES = {13, ".false_negatives", "false negatives of", false,
                                     is_filter};
const Price PRICE_REJECTIONS = {13, ".rejected_share", "rejected requests of", false, NULL};

const Price PRICE_MEAN_WAIT = {20, ".latency_mean", "mean latency of", false, is_workload};
const Price PRICE_WORST_WAIT = {21, ".worst_p99", "worst p99 latency of", false, NULL};
const Price PRICE_FAILOVER = {22, ".failover_time", "failover time of", false, NULL};

const Price PRICE_STALE_READS = {30, ".stale_reads", "stale reads by", false, NULL};
const Price PRICE_EXPIRED_ANSWERS = {31, ".stale_share", "expired answers from", false, NULL};
const Price PRICE_STALE_AGE = {32, ".stale_age_mean", "age of stale reads by", false, NULL};
const Price PRICE_LINEARIZABLE = {32, ".linearizable", "linearizability of", true, NULL};
const Price PRICE_SIBLINGS = {33, ".siblings", "reads with siblings from", false, NULL};

const Price PRICE_LOAD = {40, ".rate", "mean load on", false, is_last_tier};
const Price PRICE_PEAK_LOAD = {41, ".peak_rate", "peak load on", false, is_last_tier};
const Price PRICE_IMBALANCE = {42, ".imbalance", "imbalance of", false, is_last_tier};
const Price PRICE_ATTEMPTS = {43, ".amplification", "attempts a request by", false, NULL};
const Price PRICE_ELECTIONS = {43, ".elections", "elections in", false, NULL};
const Price PRICE_HOT_KEY_COST = {43, ".hot_key_cost", "requests for each call to", false, NULL};
const Price PRICE_WASTE = {44, ".wasted_work", "wasted work at", false, NULL};
const Price PRICE_FILTER_SIZE = {45, ".bytes", "memory of", false, is_filter};
const Price PRICE_BURST = {45, ".worst_burst", "worst burst through", false, NULL};

const Price PRICE_MOVED_KEYS = {50, ".remap_fraction", "keys moved in", false, NULL};
const Price PRICE_NEEDLESS_MOVES = {51, ".remap_needless", "keys moved needlessly in", false, NULL};
const Price PRICE_MIGRATION_TIME = {52, ".migration_time", "time to move the keys of", false, NULL};
