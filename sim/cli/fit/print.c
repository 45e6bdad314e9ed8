#include "cli/fit/print.h"

#include "report/format/json.h"
#include "scenario/yaml/yaml_write.h"

#include <inttypes.h>
#include <math.h>

static bool is_match(const FitQuality *quality)
{
    return fit_quality_keys_match(quality) && fit_quality_arrivals_match(quality);
}

static void print_caches(const FitQuality *quality)
{
    printf("\n# Hit ratio of an LRU cache that starts cold and fills at once:\n");
    printf("# %12s %8s %8s\n", "entries", "trace", "fitted");
    for (const CacheFitQuality *cache = quality->caches;
         cache < quality->caches + FIT_QUALITY_CACHES; cache++)
        printf("# %12" PRIu64 " %8s %8s\n", cache->entries,
               unit_format(UNIT_SHARE, cache->of_trace).text,
               unit_format(UNIT_SHARE, cache->of_fit).text);
    const double gap = fit_quality_cache_gap(quality);
    if (!fit_quality_keys_match(quality))
        printf("# They are up to %.1f points apart: the order of the requests matters, or their\n"
               "# popularity is not Zipf's. To size a cache, play the trace itself.\n",
               100 * gap);
    else if (!isnan(gap))
        printf("# The hit ratios are within %.1f points.\n", ceil(1000 * gap) / 10);
}

static void print_queues(const Fit *fit, const FitQuality *quality)
{
    printf("\n# p99 latency of one worker with a constant service time");
    if (fit->is_rounded)
        printf(", with the trace's rounded times spread");
    printf(":\n# %12s %8s %8s\n", "load", "trace", "fitted");
    for (const QueueFitQuality *queue = quality->queues;
         queue < quality->queues + FIT_QUALITY_QUEUES; queue++)
        printf("# %12s %8s %8s\n", unit_format(UNIT_SHARE, queue->load).text,
               unit_format(UNIT_SECONDS, queue->of_trace).text,
               unit_format(UNIT_SECONDS, queue->of_fit).text);
    const double ratio = fit_quality_queue_ratio(quality);
    if (fit_quality_arrivals_match(quality))
        printf("# The latencies are within a factor of %.2f.\n", ceil(100 * ratio) / 100);
    else
        printf("# They are up to %s apart: the trace's requests bunch in another way. To size\n"
               "# workers and queues, play the trace itself.\n",
               unit_format(UNIT_FACTOR, ratio).text);
}

static void print_quality(const Fit *fit, const FitQuality *quality)
{
    if (quality->cache_count > 0)
        print_caches(quality);
    if (quality->queue_count > 0)
        print_queues(fit, quality);
    const bool has_hits = !isnan(fit_quality_cache_gap(quality));
    if (!is_match(quality))
        printf("\n# The fitted workload differs from the trace.\n");
    else if (quality->queue_count > 0)
        printf("\n# They match in arrivals%s.\n", has_hits ? " and in hit ratios" : "");
    else if (has_hits)
        printf("\n# They match in hit ratios. The trace has no arrivals to compare.\n");
}

static void print_summary(const Fit *fit)
{
    printf("# Read as %s\n", fit->survey.description);
    if (fit->omissions)
        printf("# %s\n", fit->omissions);
    printf("# %" PRIu64 " request%s", fit->requests, fit->requests == 1 ? "" : "s");
    if (fit->survey.has[COLUMN_KEY])
        printf(" for %" PRIu64 " key%s", fit->distinct_keys, fit->distinct_keys == 1 ? "" : "s");
    if (fit->survey.has[COLUMN_TIME])
        printf(" in %s, at %s.\n", unit_format(UNIT_SECONDS, time_seconds(fit->length)).text,
               unit_format(UNIT_RATE, (double)fit->requests / time_seconds(fit->length)).text);
    else
        printf(". The trace has no times, so the rate is assumed.\n");
    if (!isnan(fit->arrivals.burstiness))
        printf("# Burstiness %.3g (the variance of the requests in %s over their mean; 1 for "
               "Poisson); peak %s.\n",
               fit->arrivals.burstiness, unit_format(UNIT_SECONDS, time_seconds(fit->window)).text,
               unit_format(UNIT_RATE, fit->arrivals.peak_rate).text);
    if (!isnan(fit->mean_ttl))
        printf("# The mean TTL is %s. A workload has none, so give the cache a 'ttl'.\n",
               unit_format(UNIT_SECONDS, fit->mean_ttl).text);
    if (!isnan(fit->mean_service_time))
        printf("# The mean duration is %s. A workload has none, so give the tier a "
               "'service_time'.\n",
               unit_format(UNIT_SECONDS, fit->mean_service_time).text);
}

void fitted_print_yaml(const Fit *fit, const FitQuality *quality)
{
    print_summary(fit);
    g_autofree char *workload = fit_as_yaml(fit, 4);
    printf("workloads:\n  fitted:\n    to: cache\n%s", workload);
    print_quality(fit, quality);
}

json_t *fitted_as_json(const Fit *fit, const FitQuality *quality)
{
    json_t *celebrities = json_array();
    for (size_t i = 0; i < fit->keys.celebrity_count; i++) {
        const ListedKey *key = &fit->keys.celebrities[i];
        g_autofree char *name = fit_key_name(key);
        json_array_append_new(celebrities,
                              json_pack("{ss sf}", "key", name, "share",
                                        (double)key->requests / (double)fit->requests));
    }
    json_t *hit_ratios = json_array();
    for (const CacheFitQuality *cache = quality->caches;
         cache < quality->caches + quality->cache_count; cache++)
        json_array_append_new(hit_ratios,
                              json_pack("{sI so so}", "entries", (json_int_t)cache->entries,
                                        "trace", json_from_number(cache->of_trace), "fitted",
                                        json_from_number(cache->of_fit)));
    json_t *queues = json_array();
    for (const QueueFitQuality *queue = quality->queues;
         queue < quality->queues + quality->queue_count; queue++)
        json_array_append_new(queues, json_pack("{sf so so}", "load", queue->load, "trace",
                                                json_from_number(queue->of_trace), "fitted",
                                                json_from_number(queue->of_fit)));
    const double seconds = fit->survey.has[COLUMN_TIME] ? time_seconds(fit->length) : NAN;
    g_autofree char *workload = fit_as_yaml(fit, 0);
    return json_pack("{sI so so so so sI sI sf so sf sf so so sb ss ss? ss}", "requests",
                     (json_int_t)fit->requests, "duration", json_from_number(seconds), "rate",
                     json_from_number((double)fit->requests / seconds), "peak_rate",
                     json_from_number(fit->arrivals.peak_rate), "burstiness",
                     json_from_number(fit->arrivals.burstiness), "keys_seen",
                     (json_int_t)fit->distinct_keys, "key_count", (json_int_t)fit->keys.count,
                     "zipf", fit->keys.zipf, "celebrities", celebrities, "write_share",
                     fit->write_share, "delete_share", fit->delete_share + fit->invalidation_share,
                     "hit_ratios", hit_ratios, "queue_p99", queues, "match", is_match(quality),
                     "read_as", fit->survey.description, "omissions", fit->omissions, "workload",
                     workload);
}

static const Value *map_of(Arena *arena, const char *name, const Value *value)
{
    return value_with_setting(arena, value_empty(arena, value->at, VALUE_MAP), name, value);
}

void fitted_print_curve(const RateCurve *curve, const Value *settings)
{
    const double seconds = time_seconds(rate_curve_length(curve));
    g_autoptr(Arena) arena = arena_create();
    const Value *workload = value_with_setting(
        arena, map_of(arena, "to", value_text(arena, settings->at, "cache")), "rate", settings);
    const char *scenario =
        yaml_write(arena, map_of(arena, "workloads", map_of(arena, "fitted", workload)));
    printf("# A rate curve, read as %s\n", curve->description);
    printf(
        "# About %.0f requests in %s. The workload follows the curve itself; add its 'keys'.\n%s",
        curve->mean_rate * seconds, unit_format(UNIT_SECONDS, seconds).text, scenario);
}

json_t *fitted_curve_as_json(const RateCurve *curve, const Value *settings)
{
    const double seconds = time_seconds(rate_curve_length(curve));
    g_autoptr(Arena) arena = arena_create();
    const char *workload = yaml_write(arena, map_of(arena, "rate", settings));
    return json_pack("{sI sf sf sf ss ss}", "requests",
                     (json_int_t)fmin(round(curve->mean_rate * seconds), 0x1p62), "duration",
                     seconds, "rate", curve->mean_rate, "peak_rate", curve->peak_rate, "read_as",
                     curve->description, "workload", workload);
}
