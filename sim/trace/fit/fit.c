#include "trace/fit/fit.h"

#include "base/words.h"
#include "schema/metric.h"
#include "trace/input.h"
#include "trace/key_counts.h"
#include "trace/survey.h"

#include <inttypes.h>
#include <math.h>

typedef struct Mean {
    double sum;
    double count;
} Mean;

typedef struct TraceTotals {
    Arena *arena;
    TraceSpec *spec;
    ArrivalWindows windows;
    LongGaps gaps;
    double operations[TRACE_OPERATIONS];
    double invalidations;
    double bytes;
    Mean ttl;
    Mean service_time;
    char *omissions;
} TraceTotals;

static void add_if_recorded(Mean *mean, float seconds, double count)
{
    if (seconds > 0 && isfinite(seconds))
        *mean = (Mean){mean->sum + seconds * count, mean->count + count};
}

static void add_block(void *context, TraceBlock block)
{
    TraceTotals *totals = context;
    for (const TraceRow *row = block.rows; row < block.rows + block.count; row++) {
        const Time time = trace_offset(totals->spec, row->time);
        const double count = row->count;
        arrival_windows_add(&totals->windows, time, count);
        long_gaps_add(&totals->gaps, time);
        if (row->role == ROLE_INVALIDATE)
            totals->invalidations += count;
        else
            totals->operations[row->operation] += count;
        totals->bytes += row->size * count;
        add_if_recorded(&totals->ttl, row->ttl, count);
        add_if_recorded(&totals->service_time, row->service_time, count);
    }
    totals->spec->survey.last = block.rows[block.count - 1].time;
    g_free(totals->omissions);
    totals->omissions = trace_omissions_describe(block.omissions);
}

static Fit fit_totals(TraceTotals *totals, const KeyList *keys, double rate)
{
    const TraceSpec *spec = totals->spec;
    const double requests = (double)keys->requests;
    const Time length = trace_length(spec, rate);
    const Time tick = trace_offset(spec, time_add(spec->survey.first, spec->survey.tick));
    return (Fit){
        .survey = spec->survey,
        .is_rounded = spec->survey.has[COLUMN_TIME] && trace_requests_per_tick(&spec->survey) >= 2,
        .length = length,
        .window = totals->windows.width,
        .requests = keys->requests,
        .distinct_keys = spec->survey.has[COLUMN_KEY] ? keys->count : 0,
        .omissions = totals->omissions ? arena_copy(totals->arena, totals->omissions) : NULL,
        .write_share = totals->operations[OPERATION_WRITE] / requests,
        .delete_share = totals->operations[OPERATION_DELETE] / requests,
        .invalidation_share = totals->invalidations / requests,
        .mean_size = totals->bytes / requests,
        .mean_ttl = ratio(totals->ttl.sum, totals->ttl.count),
        .mean_service_time = ratio(totals->service_time.sum, totals->service_time.count),
        .keys = spec->survey.has[COLUMN_KEY] ? fit_keys(keys) : (KeysFit){0},
        .arrivals = fit_arrivals(&totals->windows, requests, length),
        .on_off = fit_on_off(&totals->gaps, requests, tick),
    };
}

bool trace_fit(Reader *reader, const TraceSpec *spec, double rate, uint64_t max_bytes, Fit *fit)
{
    TraceSpec own = *spec;
    const Location at = {.file = input_name(spec->path)};
    if (!trace_check_length(reader, at, &own, rate))
        return false;
    const Time tick = trace_offset(&own, time_add(own.survey.first, own.survey.tick));
    TraceTotals totals = {.arena = reader->arena,
                          .spec = &own,
                          .windows =
                              arrival_windows_make(trace_offset(&own, own.survey.last), tick),
                          .gaps = long_gaps_make()};
    const KeyList *keys =
        trace_count_keys(reader, reader->arena, spec, max_bytes, (RowWatcher){add_block, &totals});
    /* The survey may have seen only the ends of the file. */
    own.survey.requests = keys ? keys->requests : 0;
    const bool ok = keys && trace_check_length(reader, at, &own, rate);
    if (ok)
        *fit = fit_totals(&totals, keys, rate);
    long_gaps_clear(&totals.gaps);
    g_free(totals.omissions);
    return ok;
}

Fit fit_with_on_off(const Fit *fit)
{
    Fit other = *fit;
    other.arrivals.rate = (double)fit->requests / time_seconds(fit->length);
    other.arrivals.arrivals = (ArrivalsSpec){.on_off = fit->on_off};
    other.arrivals.diurnal = (Diurnal){0};
    return other;
}

char *fit_key_name(const ListedKey *key)
{
    return key->text ? words_printable(key->text) : g_strdup_printf("%" PRIu64, key->key);
}

typedef struct YamlWriter {
    GString *text;
    int indent;
} YamlWriter;

static G_GNUC_PRINTF(2, 3) void add_line(YamlWriter lines, const char *format, ...)
{
    g_string_append_printf(lines.text, "%*s", lines.indent, "");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(lines.text, format, arguments);
    va_end(arguments);
    g_string_append_c(lines.text, '\n');
}

/* Rounded down, so that shares which make up the whole never add up to more. */
static double percent(double share)
{
    return floor(share * 1e5 + 1e-6) / 1e3;
}

static char *delay_as_yaml(const Delay *delay)
{
    const double base = time_seconds(delay->base);
    if (delay->kind == DELAY_UNIFORM)
        return g_strdup_printf("{uniform: [%.4gs, %.4gs]}", base, time_seconds(delay->max));
    return g_strdup_printf(delay->kind == DELAY_CONSTANT ? "%.4gs" : "{exponential: %.4gs}", base);
}

static void add_arrivals(YamlWriter lines, const ArrivalsFit *fit)
{
    const Bursts *bursts = &fit->arrivals.bursts;
    add_line(lines, "rate: %.*f/s", fit->rate > 0 ? MAX(3 - (int)floor(log10(fit->rate)), 0) : 0,
             fit->rate);
    if (bursts->size > 0)
        add_line(lines, "arrivals: {bursts: {at: %.6gs, every: %.6gs, size: %" PRIu64 "}}",
                 time_seconds(bursts->at), time_seconds(bursts->every), bursts->size);
    if (fit->arrivals.pattern == PATTERN_CONSTANT)
        add_line(lines, "arrivals: constant");
    if (fit->arrivals.on_off.active.kind != DELAY_UNSET) {
        g_autofree char *active = delay_as_yaml(&fit->arrivals.on_off.active);
        g_autofree char *idle = delay_as_yaml(&fit->arrivals.on_off.idle);
        add_line(lines, "arrivals: {on_off: {active: %s, idle: %s}}", active, idle);
    }
    if (fit->diurnal.peak > 1)
        add_line(lines, "diurnal: {peak: %.3gx, period: %.6gs}", fit->diurnal.peak,
                 fmax(time_seconds(fit->diurnal.period), 1e-3));
}

static void add_keys(YamlWriter lines, const Fit *fit)
{
    const KeysFit *keys = &fit->keys;
    add_line(lines, "count: %" PRIu64 "%s", keys->count,
             keys->is_count_known ? "" : " # at least: new keys never stopped coming");
    add_line(lines, "zipf: %g", keys->zipf);
    if (fit->mean_size > 0)
        add_line(lines, "size: %.0fB", fmax(fit->mean_size, 1));
    if (keys->celebrity_count == 0)
        return;
    add_line(lines, "first: %zu", keys->celebrity_count);
    add_line(lines, "celebrities:");
    for (size_t i = 0; i < keys->celebrity_count; i++) {
        g_autofree char *name = fit_key_name(&keys->celebrities[i]);
        g_autofree char *ascii = g_str_to_ascii(name, "C");
        add_line(lines, "  %zu: %g%% # %.80s", i,
                 percent((double)keys->celebrities[i].requests / (double)fit->requests), ascii);
    }
}

char *fit_as_yaml(const Fit *fit, int indent)
{
    const YamlWriter lines = {g_string_new(NULL), indent};
    add_arrivals(lines, &fit->arrivals);
    add_line(lines, "write_share: %g%%", percent(fit->write_share + fit->invalidation_share));
    if (fit->delete_share > 0)
        add_line(lines, "delete_share: %g%%", percent(fit->delete_share));
    if (fit->survey.has[COLUMN_KEY]) {
        add_line(lines, "keys:");
        add_keys((YamlWriter){lines.text, indent + 2}, fit);
    } else if (fit->mean_size > 0) {
        add_line(lines, "keys: {size: %.0fB}", fmax(fit->mean_size, 1));
    }
    return g_string_free(lines.text, FALSE);
}
