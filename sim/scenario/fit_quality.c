#include "scenario/fit_quality.h"

#include "model/simulate.h"
#include "scenario/paths.h"
#include "scenario/variant.h"
#include "scenario/yaml/yaml_read.h"

#include <assert.h>
#include <gsl/gsl_statistics_double.h>
#include <inttypes.h>
#include <math.h>

/* The cache sizes, as shares of the distinct keys in the trace. */
static const double CACHE_SHARES[FIT_QUALITY_CACHES] = {0.01, 0.1, 0.3};
static const double QUEUE_LOADS[FIT_QUALITY_QUEUES] = {0.5, 0.8};

/* A small workload is run several times, so that random variation is not taken for a poor fit. */
enum { ENOUGH_REQUESTS = 500000, MAX_REPLICATIONS = 20 };

typedef struct FitComparison {
    Reader *reader;
    const Value *trace;
    const Fit *fit;
    uint64_t max_bytes;
} FitComparison;

/* What to run a workload through, and what to measure there. */
typedef struct TestBed {
    const char *tiers; /* the workload calls the one named `front` */
    const char *metric;
} TestBed;

static const Value *scenario_for(const FitComparison *comparison, TestBed bed, const char *workload)
{
    const double seconds = time_seconds(comparison->fit->length);
    const char *text =
        arena_printf(comparison->reader->arena,
                     "duration: %.6fs\nwindow: %.6fs\nlimits: {memory: %" PRIu64 "B}\n"
                     "tiers: {%s}\nworkloads:\n  w:\n    to: front\n%s",
                     seconds, seconds, comparison->max_bytes, bed.tiers, workload);
    return yaml_read(comparison->reader, (Location){"fit", 1, 1}, text, strlen(text));
}

static bool measure(Reader *reader, const Value *tree, TestBed bed, size_t count, double *values)
{
    assert(count <= MAX_REPLICATIONS);
    Variant variant = {0};
    if (!tree || !variant_read(reader, tree, &variant))
        return false;
    /* A fitted workload has no TTLs or service times, so the trace is played without its own. */
    bool *has = variant.model.workloads[0].trace.survey.has;
    has[COLUMN_TTL] = has[COLUMN_DURATION] = false;
    const Catalog *catalog = &variant.model.catalog;
    const ptrdiff_t sample = catalog_find(catalog, bed.metric) - catalog->entries;
    for (size_t i = 0; i < count; i++) {
        g_autoptr(Replication) replication = simulate(&variant.model, i + 1, (Controls){0});
        if (replication->halt == HALT_BAD_INPUT)
            return reader_fail(reader, (Location){.file = "fit"}, "%s", replication->halt_reason);
        values[i] = replication->samples[sample].value;
    }
    return true;
}

/* Rounded timestamps are spread over their tick. Otherwise the requests would arrive in bursts that
 * the real traffic did not have. */
static bool measure_trace(const FitComparison *comparison, TestBed bed, double *value)
{
    Arena *arena = comparison->reader->arena;
    const Fit *fit = comparison->fit;
    const Value *trace = comparison->trace;
    const char *arrival_settings = "";
    if (!fit->survey.has[COLUMN_TIME])
        arrival_settings = arena_printf(arena, "    rate: %.17g/s", fit->arrivals.rate);
    if (fit->is_rounded && !value_get(trace, "spread")) {
        const char *tick = arena_printf(arena, "%" PRId64 "ns", fit->survey.tick);
        trace = value_with_setting(arena, trace, "spread", value_text(arena, trace->at, tick));
        arrival_settings =
            fit->arrivals.arrivals.pattern == PATTERN_CONSTANT ? "    arrivals: constant" : "";
    }
    const Value *plain = scenario_for(comparison, bed, arrival_settings);
    const Item recorded = {value_text(arena, trace->at, "w.trace"), trace};
    return measure(comparison->reader, path_set(comparison->reader, plain, recorded), bed, 1,
                   value);
}

static bool measure_fit(const FitComparison *comparison, TestBed bed, double *mean,
                        double *deviation)
{
    g_autofree char *fitted = fit_as_yaml(comparison->fit, 4);
    const size_t count = MIN(ENOUGH_REQUESTS / comparison->fit->requests + 1, MAX_REPLICATIONS);
    double values[MAX_REPLICATIONS] = {0};
    if (!measure(comparison->reader, scenario_for(comparison, bed, fitted), bed, count, values))
        return false;
    /* A replication of a very small workload may have no request at all. */
    size_t known = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            values[known++] = values[i];
    *mean = known > 0 ? gsl_stats_mean(values, 1, known) : NAN;
    *deviation = known > 1 ? gsl_stats_sd(values, 1, known) : 0;
    return true;
}

static TestBed queue_bed(const FitComparison *comparison, double load)
{
    const Fit *fit = comparison->fit;
    const Time service = MAX(time_round(load * (double)fit->length / (double)fit->requests), 1);
    return (TestBed){arena_printf(comparison->reader->arena,
                                  "front: {kind: service, workers: 1, service_time: %" PRId64 "ns}",
                                  service),
                     "w.latency_p99"};
}

static bool measure_fit_in_queues(const FitComparison *comparison, FitQuality *quality)
{
    for (QueueFitQuality *queue = quality->queues; queue < quality->queues + FIT_QUALITY_QUEUES;
         queue++)
        if (!measure_fit(comparison, queue_bed(comparison, queue->load), &queue->of_fit,
                         &queue->deviation))
            return false;
    return true;
}

static bool compare_arrivals(FitComparison comparison, Fit *fit, FitQuality *quality)
{
    quality->queue_count = FIT_QUALITY_QUEUES;
    for (size_t i = 0; i < FIT_QUALITY_QUEUES; i++) {
        quality->queues[i].load = QUEUE_LOADS[i];
        if (!measure_trace(&comparison, queue_bed(&comparison, QUEUE_LOADS[i]),
                           &quality->queues[i].of_trace))
            return false;
    }
    if (!measure_fit_in_queues(&comparison, quality))
        return false;
    if (fit_quality_arrivals_match(quality) || fit->on_off.active.kind == DELAY_UNSET)
        return true;

    const Fit with_periods = fit_with_on_off(fit);
    FitQuality of_periods = *quality;
    comparison.fit = &with_periods;
    if (!measure_fit_in_queues(&comparison, &of_periods))
        return false;
    if (fit_quality_queue_ratio(&of_periods) < fit_quality_queue_ratio(quality)) {
        *fit = with_periods;
        *quality = of_periods;
    }
    return true;
}

static bool compare_keys(const FitComparison *comparison, FitQuality *quality)
{
    quality->cache_count = FIT_QUALITY_CACHES;
    for (size_t i = 0; i < FIT_QUALITY_CACHES; i++) {
        CacheFitQuality *cache = &quality->caches[i];
        cache->entries = (uint64_t)ceil(CACHE_SHARES[i] * (double)comparison->fit->distinct_keys);
        const TestBed bed = {arena_printf(comparison->reader->arena,
                                          "front: {kind: cache, capacity: %" PRIu64
                                          ", next: db}, db: {kind: store}",
                                          cache->entries),
                             "front.hit_ratio"};
        if (!measure_trace(comparison, bed, &cache->of_trace) ||
            !measure_fit(comparison, bed, &cache->of_fit, &(double){0}))
            return false;
    }
    return true;
}

bool fit_quality_measure(Reader *reader, const Value *trace, Fit *fit, uint64_t max_bytes,
                         FitQuality *quality)
{
    const FitComparison comparison = {reader, trace, fit, max_bytes};
    *quality = (FitQuality){0};
    return (!fit->survey.has[COLUMN_TIME] || compare_arrivals(comparison, fit, quality)) &&
           (!fit->survey.has[COLUMN_KEY] || compare_keys(&comparison, quality));
}

double fit_quality_cache_gap(const FitQuality *quality)
{
    double worst = NAN;
    for (size_t i = 0; i < quality->cache_count; i++)
        worst = fmax(worst, fabs(quality->caches[i].of_fit - quality->caches[i].of_trace));
    return worst;
}

static double latency_ratio(const QueueFitQuality *queue)
{
    return fmax(queue->of_fit / queue->of_trace, queue->of_trace / queue->of_fit);
}

double fit_quality_queue_ratio(const FitQuality *quality)
{
    double worst = NAN;
    for (size_t i = 0; i < quality->queue_count; i++)
        worst = fmax(worst, latency_ratio(&quality->queues[i]));
    return worst;
}

bool fit_quality_keys_match(const FitQuality *quality)
{
    static const double CLOSE_GAP = 0.03;
    return !(fit_quality_cache_gap(quality) > CLOSE_GAP);
}

/* A trace is one sample of its traffic, so it may differ by as much as a replication does. */
bool fit_quality_arrivals_match(const FitQuality *quality)
{
    static const double CLOSE_RATIO = 1.25;
    static const double FURTHEST_RATIO = 2;
    bool ok = true;
    for (const QueueFitQuality *queue = quality->queues;
         queue < quality->queues + quality->queue_count; queue++) {
        const bool could_be_chance = fabs(queue->of_trace - queue->of_fit) <= 3 * queue->deviation;
        ok &= latency_ratio(queue) <= (could_be_chance ? FURTHEST_RATIO : CLOSE_RATIO);
    }
    return ok;
}
