#include "workload/workload_spec.h"

#include "workload/diurnal.h"

#include <math.h>

static const Setting BURST_SETTINGS[] = {
    {SETTING(Bursts, at, "at", TYPE_TIME), .fallback = "0s", .help = "When the first burst comes."},
    {SETTING(Bursts, every, "every", TYPE_TIME), .fallback = "never",
     .traits = SETTING_POSITIVE | SETTING_UNLIMITED, .help = "The time between bursts."},
    {SETTING(Bursts, size, "size", TYPE_COUNT), .traits = SETTING_REQUIRED, .least = 1,
     .help = "The requests in a burst, which all arrive at one instant."},
    {0},
};

static const char *const PATTERNS[] = {"poisson", "constant", NULL};

static const Setting ARRIVALS_SETTINGS[] = {
    {SETTING(ArrivalsSpec, pattern, "pattern", TYPE_CHOICE), .fallback = "poisson",
     .choices = PATTERNS, .help = "How the requests of `rate` are spaced."},
    {SETTING(ArrivalsSpec, bursts, "bursts", TYPE_GROUP), .group = BURST_SETTINGS,
     .help = "Bursts of requests, on top of any `rate`."},
    {0},
};

static const Setting DIURNAL_SETTINGS[] = {
    {SETTING(Diurnal, peak, "peak", TYPE_FACTOR), .traits = SETTING_REQUIRED, .least = 1,
     .most = 100, .help = "The highest rate as a multiple of the mean, reached at mid-period."},
    {SETTING(Diurnal, period, "period", TYPE_TIME), .fallback = "1d", .least = 1e-3,
     .help = "The length of the cycle."},
    {0},
};

static const Setting SETTINGS[] = {
    {SETTING(WorkloadSpec, to_name, "to", TYPE_VALUE), .traits = SETTING_REQUIRED,
     .help = "The tier that it calls."},
    {SETTING(WorkloadSpec, via_names, "via", TYPE_VALUE),
     .help = "The nodes of that tier which it can reach, as `[0, 1, 2]`; without it, all. For a "
             "tier whose requests enter at a random node."},
    {SETTING(WorkloadSpec, rate, "rate", TYPE_RATE), .traits = SETTING_LIVE,
     .help = "Open loop: requests arrive at this rate, however slow the answers."},
    {SETTING(WorkloadSpec, arrivals, "arrivals", TYPE_GROUP), .group = ARRIVALS_SETTINGS,
     .shorthand = "pattern", .help = "`poisson`, `constant`, or a map of these:"},
    {SETTING(WorkloadSpec, diurnal, "diurnal", TYPE_GROUP), .group = DIURNAL_SETTINGS,
     .help = "A smooth curve with one peak, whose mean stays `rate`."},
    {SETTING(WorkloadSpec, clients, "clients", TYPE_COUNT), .most = 1e9, .traits = SETTING_LIVE,
     .help = "Closed loop, instead of `rate`: each client waits for its answer, then thinks."},
    {SETTING(WorkloadSpec, think, "think", TYPE_DELAY), .fallback = "0s", .traits = SETTING_LIVE,
     .help = "A client's pause between an answer and its next request."},
    {SETTING(WorkloadSpec, sources, "sources", TYPE_COUNT), .fallback = "1", .least = 1,
     .most = 1e9, .help = "How many processes or tenants the requests come from, evenly."},
    {SETTING(WorkloadSpec, keys, "keys", TYPE_KEYS), .group = KEYS_SETTINGS, .fallback = "{}",
     .traits = SETTING_LIVE, .help = "Which keys it asks for."},
    {SETTING(WorkloadSpec, write_share, "write_share", TYPE_SHARE), .fallback = "0",
     .traits = SETTING_LIVE, .help = "The share of requests that are writes."},
    {SETTING(WorkloadSpec, delete_share, "delete_share", TYPE_SHARE), .fallback = "0",
     .traits = SETTING_LIVE,
     .help = "The share that are deletes. A later write brings the key back."},
    {SETTING(WorkloadSpec, read_after_write, "read_after_write", TYPE_DELAY),
     .help = "Each arrival writes a key, and reads it this long after the acknowledgement. Those "
             "are two requests."},
    {SETTING(WorkloadSpec, trace, "trace", TYPE_TRACE), .group = TRACE_SETTINGS,
     .shorthand = "file",
     .help = "Recorded requests, instead of `rate` and `keys`. `duration` then defaults to their "
             "length."},
    {SETTING(WorkloadSpec, cost, "cost", TYPE_NUMBER), .fallback = "1", .traits = SETTING_LIVE,
     .help = "The tokens that a request takes from a limiter."},
    {0},
};

const SettingTable WORKLOAD_TABLES[] = {
    {SETTINGS, 0}, {CALL_SETTINGS, offsetof(WorkloadSpec, calls)}, {0}};

static void check_loop(Reader *reader, const Value *map, const WorkloadSpec *spec)
{
    if (value_get(map, "clients")) {
        static const char *const open_loop[] = {"rate", "arrivals", "diurnal"};
        for (size_t i = 0; i < G_N_ELEMENTS(open_loop); i++)
            settings_forbid(reader, map, open_loop[i],
                            "in a closed loop, which 'clients' asks for");
        return;
    }
    settings_forbid(reader, map, "think", "without 'clients'");
    if (value_get(map, "rate"))
        return;
    if (spec->arrivals.bursts.size == 0)
        reader_fail(reader, map->at,
                    "this workload sends nothing; add 'rate: 1000/s' or 'clients: 10'");
    else
        settings_forbid(reader, map, "diurnal", "without 'rate'");
}

static void check_operations(Reader *reader, const Value *map, const WorkloadSpec *spec)
{
    static const char *const excluded[] = {"write_share", "delete_share", "clients"};
    for (size_t i = 0; spec->read_after_write.kind != DELAY_UNSET && i < G_N_ELEMENTS(excluded);
         i++)
        settings_forbid(reader, map, excluded[i], "with 'read_after_write'");
    if (spec->read_after_write.kind != DELAY_UNSET && spec->keys.absent > 0)
        settings_forbid(reader, value_get(map, "keys"), "absent", "with 'read_after_write'");
    if (spec->write_share + spec->delete_share > 1 + 1e-9)
        reader_fail(reader, value_locate(map, "delete_share"),
                    "'write_share' and 'delete_share' add up to over 100%%; lower one");
}

/* What depends on the file's columns is checked once that has been read. */
static void check_trace(Reader *reader, const Value *map)
{
    static const char *const excluded[] = {"clients",     "think",        "diurnal",
                                           "write_share", "delete_share", "read_after_write"};
    for (size_t i = 0; i < G_N_ELEMENTS(excluded); i++)
        settings_forbid(reader, map, excluded[i], "with 'trace'");
    settings_forbid(reader, value_get(map, "arrivals"), "bursts", "with 'trace'");
    for (const Setting *row = KEYS_SETTINGS; row->name; row++)
        if (!g_str_equal(row->name, "size"))
            settings_forbid(reader, value_get(map, "keys"), row->name, "with 'trace'");
}

bool workload_spec_read(Reader *reader, const Value *map, WorkloadSpec *spec)
{
    const size_t failures = reader->failures;
    spec->source = map;
    if (!settings_read(reader, WORKLOAD_TABLES, map, spec))
        return false;
    if (spec->trace.file)
        check_trace(reader, map);
    else
        check_loop(reader, map, spec);
    check_operations(reader, map, spec);
    calls_check(reader, map, &spec->calls);
    return reader->failures == failures;
}

double workload_spec_closed_rate(const WorkloadSpec *spec, double latency)
{
    const double cycle = delay_typical(&spec->think) + latency;
    const TierSpec *first = spec->to;
    double rate = (double)spec->clients / cycle;
    if (first->workers != UNLIMITED)
        rate = fmin(rate, (double)first->workers * first->roster.founders /
                              delay_typical(&first->service_time));
    return rate;
}

static double open_loop_rate(const WorkloadSpec *spec, Time duration)
{
    double rate = spec->rate;
    if (spec->diurnal.peak > 1)
        rate *= diurnal_mean(spec->diurnal.peak, (double)duration / (double)spec->diurnal.period);
    const Bursts *bursts = &spec->arrivals.bursts;
    if (bursts->size == 0 || bursts->at >= duration)
        return rate;
    const Time burst_count = (duration - 1 - bursts->at) / bursts->every + 1;
    return rate + (double)burst_count * (double)bursts->size / time_seconds(duration);
}

double workload_spec_rate(const WorkloadSpec *spec, Time duration)
{
    if (spec->trace.file)
        return (double)spec->trace.survey.rows /
               time_seconds(MAX(trace_length(&spec->trace, spec->rate), duration));
    if (spec->clients > 0)
        return workload_spec_closed_rate(spec, tier_spec_read_time(spec->to));
    return open_loop_rate(spec, duration) * (spec->read_after_write.kind != DELAY_UNSET ? 2 : 1);
}
