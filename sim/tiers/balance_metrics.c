/* How evenly a tier's nodes share its requests, and what its joins and leaves moved. */
#include "tiers/tier.h"

#include "routing/hot_keys.h"

#include <math.h>

/* A node is compared with an even spread over the nodes that were in service along with it, so one
 * that is there for part of the time is judged on that part. */
static const InServiceLoad *node_load(Reading reading, uint32_t node)
{
    const Tier *tier = reading.subject;
    return &tier->load.nodes.each[node].scopes[reading.scope].total.in_service;
}

static uint32_t node_count(Reading reading)
{
    return ((const Tier *)reading.subject)->spec.node_list.count;
}

static double requests_in_service(Reading reading)
{
    return ((const Tier *)reading.subject)
        ->load.pooled->scopes[reading.scope]
        .total.in_service.requests;
}

static double imbalance(Reading reading)
{
    const NodeLoads *loads = &((const Tier *)reading.subject)->load.nodes;
    const double longest_ns = node_loads_longest_service(loads, reading.scope);
    double max = NAN;
    for (uint32_t node = 0; node < node_count(reading); node++) {
        const InServiceLoad *load = node_load(reading, node);
        if (load_is_representative(load, longest_ns))
            max = fmax(max, ratio(load->requests, load->even_requests));
    }
    /* The nodes that were left out may have been the only ones above the mean. */
    return max < 1 ? 1 : max;
}

static double spread(Reading reading)
{
    double squares = 0;
    for (uint32_t node = 0; node < node_count(reading); node++) {
        const InServiceLoad *load = node_load(reading, node);
        const double excess = load->requests - load->even_requests;
        if (load->even_requests > 0)
            squares += excess * excess / load->even_requests;
    }
    return sqrt(ratio(squares, requests_in_service(reading)));
}

static double hottest_share(Reading reading)
{
    double max = 0;
    for (uint32_t node = 0; node < node_count(reading); node++)
        max = fmax(max, node_load(reading, node)->requests);
    return ratio(max, requests_in_service(reading));
}

static double hot_key_cost(Reading reading)
{
    const Tier *tier = reading.subject;
    const double requests = tier->load.pooled->scopes[reading.scope].total.requests;
    return tier->router.hot_keys
               ? ratio(requests, requests - hot_keys_extra_visits(&tier->router, reading.scope))
               : NAN;
}

static double usable_capacity(Reading reading)
{
    const Tier *tier = reading.subject;
    return 1 / imbalance(reading) / (tier->router.hot_keys ? hot_key_cost(reading) : 1);
}

enum { MOVED_KEYS, MOVED_REQUESTS, MOVED_NEEDLESSLY };

static double mean_moved(Reading reading)
{
    const Tier *tier = reading.subject;
    double total = 0;
    double count = 0;
    for (size_t i = 0; i < tier->router.change_count; i++) {
        const MemberChange *change = &tier->router.changes[i];
        const double moved[] = {
            [MOVED_KEYS] = change->keys.fraction,
            [MOVED_REQUESTS] = ratio((double)change->moved_requests, (double)change->requests),
            [MOVED_NEEDLESSLY] = change->keys.needless,
        };
        if (isnan(moved[reading.which]) ||
            !timeline_span_has(tier_cluster(tier)->timeline, reading.scope, change->at))
            continue;
        total += moved[reading.which];
        count++;
    }
    return ratio(total, count);
}

const Metric BALANCE_METRICS[] = {
    {METRIC("imbalance", UNIT_FACTOR, imbalance),
     .help = "The busiest node's requests ÷ the mean, "
             "with each node counted while it is up and a member."},
    {METRIC("spread", UNIT_SHARE, spread), .traits = METRIC_UNBOUNDED,
     .help = "The standard deviation of the nodes' requests ÷ their mean."},
    {METRIC("hottest_share", UNIT_SHARE, hottest_share), .trials = requests_in_service,
     .help = "The busiest node's share of the requests."},
    {METRIC("usable_capacity", UNIT_SHARE, usable_capacity),
     .help = "1 ÷ `imbalance`, and ÷ any `hot_key_cost`: the share of the tier's capacity that "
             "callers get when its busiest node saturates."},
    {METRIC("hot_key_cost", UNIT_FACTOR, hot_key_cost),
     .help = "Requests at the nodes ÷ calls to the tier, which `hot_keys` multiplies; null without "
             "it."},
    {METRIC("remap_fraction", UNIT_SHARE, mean_moved), .which = MOVED_KEYS,
     .help = "The share of keys that change node at a join or leave, as a mean over the changes."},
    {METRIC("remap_traffic", UNIT_SHARE, mean_moved), .which = MOVED_REQUESTS,
     .help = "The share of requests that do, among up to 1M that follow each change."},
    {METRIC("remap_needless", UNIT_SHARE, mean_moved), .which = MOVED_NEEDLESSLY,
     .help = "The share of keys that move between two nodes which neither joined nor left."},
    {0},
};
