#include "trace/rates/rate_file.h"

#include "base/words.h"
#include "trace/layout/columns.h"
#include "trace/rates/rate_series.h"
#include "trace/survey.h"

#include <math.h>

static int by_time(const void *a, const void *b)
{
    const Time first = ((const RateSample *)a)->time;
    const Time second = ((const RateSample *)b)->time;
    return (first > second) - (first < second);
}

/* The export's step is the median gap, as samples may be missing or late. */
typedef struct SampleGaps {
    Time min;
    Time median;
    bool are_even; /* for the most part */
} SampleGaps;

static SampleGaps measure_gaps(const GArray *samples)
{
    if (samples->len < 2)
        return (SampleGaps){0};
    const guint count = samples->len - 1;
    g_autoptr(GArray) gaps = g_array_copy((GArray *)samples);
    RateSample *gap = (void *)gaps->data;
    for (guint i = 0; i < count; i++)
        gap[i].time = gap[i + 1].time - gap[i].time;
    g_array_set_size(gaps, count);
    g_array_sort(gaps, by_time);
    return (SampleGaps){gap[0].time, gap[count / 2].time,
                        gap[0].time > 0 && gap[count / 4].time == gap[count / 2].time};
}

static bool name_matches(const char *pattern, const char *name)
{
    return g_regex_match_simple(pattern, name, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static bool words_match(const char *pattern, const char *name)
{
    g_autofree char *words = column_normalize(name);
    return name_matches(pattern, words);
}

/* The time in a name such as "requests per hour", "hits_per_5_min" or "rpm", or 0. */
static Time named_period(const char *name)
{
    if (words_match("_[rqt]pm(_|$)", name))
        return column_word_unit("minute");
    if (words_match("_[rqt]ph(_|$)", name))
        return column_word_unit("hour");
    g_autofree char *words = column_normalize(name);
    g_autoptr(GRegex) regex = g_regex_new("_per_([0-9]{0,3})_?([a-z]+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, words, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *count = g_match_info_fetch(match, 1);
        g_autofree char *word = g_match_info_fetch(match, 2);
        const Time unit = column_word_unit(g_str_equal(word, "m") ? "minute" : word);
        if (unit > 0)
            return unit * MAX(g_ascii_strtoll(count, NULL, 10), 1);
    }
    return 0;
}

/* As "rps", "req/s" or "sum(rate(http_requests_total[1m]))". */
static bool names_rate(const char *name)
{
    return words_match("_([rqt]ps|reqps|i?rate([0-9]+[smh])?)(_|$)", name) ||
           name_matches("/ ?s(ec|econd)?\\b", name);
}

/* As "req/min", "hourly" or "rate(hits[1m]) * 60". A route can look the same. */
static bool could_name_longer_period(const char *name)
{
    return name_matches("[a-z0-9] ?/ ?[0-9]*(m|min|minute|h|hr|hour|d|day)[])]?$", name) ||
           name_matches("\\* ?(60|3600)\\b|\\b(60|3600) ?\\*", name) ||
           words_match("_(hourly|daily|weekly|minutely|per_?(min|hour|day|month|year))", name);
}

/* CloudWatch's Sum and Kibana's Count are totals for each step. Reading them as rates per second
 * would overstate the load many times. */
static bool could_name_counts(const char *name)
{
    return !names_rate(name) &&
           words_match("(_(request|sample)?counts?|_sum|_total|_increase([0-9]+[smh])?)(_|$)|"
                       "^(_num|_n|_number_of)?_(requests|reqs|hits|calls|queries|views|events)$",
                       name);
}

/* A counter falls only when its process restarts. */
static bool rises_as_counter(const GArray *samples)
{
    enum { RISES_PER_RESTART = 10 };
    const RateSample *sample = (const void *)samples->data;
    size_t rises = 0;
    size_t falls = 0;
    for (guint i = 1; i < samples->len; i++) {
        rises += sample[i].value > sample[i - 1].value;
        falls += sample[i].value < sample[i - 1].value;
    }
    return rises > falls * RISES_PER_RESTART;
}

/* Sets the time that each value counts requests over. */
static bool find_period(const RateCurveSpec *spec, InputFile *input, const RateSeries *series,
                        Time step, Time *per)
{
    const char *name = series->quantity;
    const bool rises = rises_as_counter(series->samples);
    if (rises && name_matches("_total\\b", name) && !names_rate(name) &&
        !name_matches("increase|delta", name))
        return input_fail(input, NULL,
                          "'%.80s' is a counter, and not a rate; export its rate() instead, or "
                          "rename the column if it is no counter",
                          name);
    *per = spec->per;
    if (*per == 0)
        *per = series->has_rate_units ? TIME_SECOND : named_period(name);
    if (*per > 0)
        return true;
    *per = TIME_SECOND;
    if (could_name_longer_period(name))
        return input_fail(input, NULL,
                          "'%.80s' could count the requests of more than a second; set 'per', as "
                          "in 1s, 1m or 1h",
                          name);
    if (series->full_label && could_name_counts(series->full_label))
        name = series->full_label;
    if (!could_name_counts(name))
        return true;
    if (rises)
        return input_fail(input, NULL,
                          "'%.80s' rises as a counter does; if it is one, export its rate, and "
                          "otherwise set 'per' to the time that a value counts requests over",
                          name);
    return step == TIME_SECOND ||
           input_fail(input, NULL,
                      "'%.80s' could count the requests of each %s, or of a second; set 'per'",
                      name, unit_format(UNIT_SECONDS, time_seconds(step)).text);
}

static bool check_series(InputFile *input, const RateSeries *series, SampleGaps gaps)
{
    const GArray *samples = series->samples;
    if (samples->len < 2)
        return input_fail(input, NULL, "a curve needs two values or more; export a longer time");
    if (gaps.min == 0)
        return input_fail(input, NULL,
                          "two values have the same time; give each series a column of its own, "
                          "and dates their seconds and zone");
    const TraceTimeRange range = {g_array_index(samples, RateSample, 0).time,
                                  g_array_index(samples, RateSample, samples->len - 1).time,
                                  .has_fractions = gaps.median % TIME_SECOND != 0,
                                  .is_sparse = gaps.median % (1000 * TIME_SECOND) == 0};
    const char *ambiguity = time_parser_check_unit(&series->times, range);
    return !ambiguity || input_fail(input, NULL, "%s", ambiguity);
}

static bool find_start(const RateCurveSpec *spec, InputFile *input, const RateSeries *series,
                       Time end, Time *start)
{
    const Time first = g_array_index(series->samples, RateSample, 0).time;
    *start = first;
    if (!spec->from)
        return true;
    double seconds = 0;
    g_auto(TimeParser) parser;
    time_parser_open(&parser, &spec->times, series->times.is_unit_stated ? series->times.unit : 0);
    if (!unit_parse(UNIT_SECONDS, spec->from, &seconds) && seconds >= 0)
        *start = time_add(first, time_round(seconds * (double)TIME_SECOND));
    else if (time_parse(&parser, text_of(spec->from), start))
        return input_fail(input, NULL,
                          "'from: %.80s' is not a time; write a date and time, or how far to skip, "
                          "as in 90m",
                          spec->from);
    if (*start >= first && *start < end)
        return true;
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(first / TIME_SECOND);
    g_autofree char *began = g_date_time_format_iso8601(date);
    return input_fail(input, NULL,
                      "'from: %.80s' is outside the curve, which runs for %s from %s; move it",
                      spec->from, unit_format(UNIT_SECONDS, time_seconds(end - first)).text, began);
}

/* A missing value repeats the one before it. Missing values at the start take the first value that
 * is present. */
static RateCurve *make_curve(Arena *arena, const GArray *samples, Time start, Time end, Time per)
{
    const RateSample *sample = (const void *)samples->data;
    RateStep *steps = ARENA_NEW(arena, RateStep, samples->len);
    RateCurve *curve = ARENA_NEW(arena, RateCurve, 1);
    curve->steps = steps;
    double value = NAN;
    for (guint i = 0; i < samples->len && isnan(value); i++)
        value = sample[i].value;
    for (guint i = 0; i < samples->len; i++) {
        value = isnan(sample[i].value) ? value : sample[i].value;
        const Time until = i + 1 < samples->len ? sample[i + 1].time : end;
        if (until > start)
            steps[curve->count++] = (RateStep){until - start, value / time_seconds(per)};
    }
    curve->mean_rate = rate_curve_mean(curve, end - start);
    for (RateStep *step = steps; step < steps + curve->count; step++) {
        curve->peak_rate = fmax(curve->peak_rate, step->level);
        step->level /= curve->mean_rate;
    }
    return curve;
}

static char *describe(const RateSeries *series, const RateCurve *curve, Time step, Time per)
{
    g_autoptr(GString) text = g_string_new(series->is_prometheus ? "Prometheus's reply" : "csv");
    g_autofree char *notation = time_parser_describe(&series->times);
    g_string_append_printf(text, ": %zu value%s", curve->count, curve->count == 1 ? "" : "s");
    if (series->name[0] != '\0')
        g_string_append_printf(text, " of '%.100s'", series->name);
    g_string_append_printf(
        text,
        " in steps of %s (times %s), each the requests of %s, with a mean of %s and a peak of %s.",
        unit_format(UNIT_SECONDS, time_seconds(step)).text, notation,
        unit_format(UNIT_SECONDS, time_seconds(per)).text,
        unit_format(UNIT_RATE, curve->mean_rate).text,
        unit_format(UNIT_RATE, curve->peak_rate).text);
    size_t missing = 0;
    for (guint i = 0; i < series->samples->len; i++)
        missing += isnan(g_array_index(series->samples, RateSample, i).value) != 0;
    if (missing > 0)
        g_string_append_printf(text, " Missing values, which repeat the one before: %zu.", missing);
    if (series->others)
        g_string_append_printf(text, " Not used: %s.", series->others);
    return words_printable(text->str);
}

static bool check_curve(InputFile *input, const RateCurve *curve)
{
    static const double HIGHEST_RATE = 1e12;
    if (!(curve->mean_rate > 0))
        return input_fail(input, NULL, "this curve has no requests; check the query that made it");
    if (curve->peak_rate > HIGHEST_RATE)
        return input_fail(input, NULL, "this curve goes above %s; check its values, and 'per'",
                          unit_format(UNIT_RATE, HIGHEST_RATE).text);
    if (time_seconds(rate_curve_length(curve)) > LONGEST_SECONDS)
        return input_fail(input, NULL,
                          "this curve lasts over %s; look for a row with a stray time, such as 0, "
                          "or check 'time_unit'",
                          unit_format(UNIT_SECONDS, LONGEST_SECONDS).text);
    return true;
}

static const RateCurve *read_curve(Arena *arena, const RateCurveSpec *spec, InputFile *input,
                                   bool *is_recognized)
{
    g_auto(RateSeries) series;
    const bool is_read = rate_series_read(spec, input, &series);
    g_array_sort(series.samples, by_time);
    const SampleGaps gaps = measure_gaps(series.samples);
    *is_recognized = series.is_prometheus || (series.is_named && gaps.are_even);
    if (!is_read)
        return NULL;
    /* What is wrong from here on is not with any one line. */
    input->line_number = 0;
    Time per = 0;
    if (!check_series(input, &series, gaps) ||
        !find_period(spec, input, &series, gaps.median, &per))
        return NULL;
    const Time last = g_array_index(series.samples, RateSample, series.samples->len - 1).time;
    const Time end = time_add(last, gaps.median);
    Time start = 0;
    if (!find_start(spec, input, &series, end, &start))
        return NULL;
    RateCurve *curve = make_curve(arena, series.samples, start, end, per);
    curve->description = arena_adopt(arena, describe(&series, curve, gaps.median, per));
    return check_curve(input, curve) ? curve : NULL;
}

const RateCurve *rate_file_read(Reader *reader, Arena *arena, const RateCurveSpec *spec,
                                bool *is_recognized)
{
    InputFile input;
    input_open_seekable(&input, spec->path);
    const RateCurve *curve =
        read_curve(arena, spec, &input, is_recognized ? is_recognized : &(bool){false});
    if (!curve)
        trace_report(reader, input.problem);
    input_close(&input);
    return curve;
}
