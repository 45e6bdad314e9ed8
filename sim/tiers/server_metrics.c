/* What a tier's own dashboard would show of its requests, and how much work they ask of it. */
#include "tiers/tier.h"

#include <math.h>

enum { OF_LATENCY, OF_WAIT };

static const Latencies *times(Reading reading)
{
    const ServerScope *scope =
        &((const Tier *)reading.subject)->station.times.scopes[reading.scope];
    return reading.which == OF_WAIT ? &scope->waits : &scope->latencies;
}

static double requests(Reading reading)
{
    return (double)latencies_requests(times(reading));
}

static double success(Reading reading)
{
    return ratio((double)times(reading)->ok.count, requests(reading));
}

static double mean(Reading reading)
{
    return latencies_mean(times(reading)).seconds;
}

static double gated_mean(Reading reading)
{
    return latencies_mean(times(reading)).gated;
}

static double longest(Reading reading)
{
    return latencies_max(times(reading)).seconds;
}

static double gated_longest(Reading reading)
{
    return latencies_max(times(reading)).gated;
}

static bool is_cut_short(Reading reading)
{
    return times(reading)->cut_short > 0;
}

static double offered_load(Reading reading)
{
    const LoadSample *pooled =
        &((const Tier *)reading.subject)->load.pooled->scopes[reading.scope].total;
    const double capacity_ns = pooled->in_service.capacity_ns;
    return isinf(capacity_ns) ? NAN : ratio(fmax(pooled->needed_ns, 0), capacity_ns);
}

#define TIME_METRIC(name, of, value, gated_, traits_)                                              \
    METRIC(name, UNIT_SECONDS, value), .which = (of), .gated = (gated_), .at_least = is_cut_short, \
                                       .trials = requests,                                         \
                                       .traits = METRIC_SERVICE_LEVEL | (traits_)

#define PERCENTILE(name, of, quantile_)                                                            \
    TIME_METRIC(name, of, NULL, NULL, 0), .times = times, .quantile = (quantile_)

const Metric SERVER_METRICS[] = {
    {METRIC("success", UNIT_SHARE, success), .traits = METRIC_SERVICE_LEVEL, .trials = requests,
     .help = "The share of its requests that it answered ok, whether or not the caller still "
             "waited. For a quorum or a raft, this and the latencies are of the clients' calls."},
    {TIME_METRIC("latency_mean", OF_LATENCY, mean, gated_mean, 0),
     .help = "From a request's arrival until its reply, calls to `next` included, over those that "
             "were not rejected."},
    {PERCENTILE("latency_p50", OF_LATENCY, 0.5), .help = "The median of those."},
    {PERCENTILE("latency_p90", OF_LATENCY, 0.9), .help = "The 90th percentile."},
    {PERCENTILE("latency_p99", OF_LATENCY, 0.99), .help = "The 99th."},
    {PERCENTILE("latency_p999", OF_LATENCY, 0.999), .help = "The 99.9th."},
    {TIME_METRIC("latency_max", OF_LATENCY, longest, gated_longest, METRIC_EXTREME),
     .help = "The longest time from a request's arrival until its reply."},
    {TIME_METRIC("wait_mean", OF_WAIT, mean, gated_mean, 0),
     .help = "The time in its queue, over the requests that it took in, those that did not wait "
             "included."},
    {PERCENTILE("wait_p50", OF_WAIT, 0.5), .help = "The median of those."},
    {PERCENTILE("wait_p90", OF_WAIT, 0.9), .help = "The 90th percentile."},
    {PERCENTILE("wait_p99", OF_WAIT, 0.99), .help = "The 99th."},
    {PERCENTILE("wait_p999", OF_WAIT, 0.999), .help = "The 99.9th."},
    {METRIC("offered_load", UNIT_SHARE, offered_load), .traits = METRIC_UNBOUNDED,
     .help = "The worker time that the arriving requests need, time held for calls included, ÷ "
             "that of the workers who are up. It can pass 100%. Null with unlimited workers."},
    {0},
};
