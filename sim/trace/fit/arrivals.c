#include "trace/fit/arrivals.h"

#include "base/checks.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { MIN_WINDOWS = 10, MAX_DIURNAL_PEAK = 100 };

ArrivalWindows arrival_windows_make(Time span, Time tick)
{
    Time width = TIME_SECOND;
    while (width > MAX(tick, 1) && span < MIN_WINDOWS * width)
        width /= 10;
    return (ArrivalWindows){.width = MAX(width, tick)};
}

static void end_window(ArrivalWindows *counts)
{
    const double count = counts->current;
    counts->sum += count;
    counts->squares += count * count;
    counts->squared_differences += counts->windows > 0 ? pow(count - counts->previous, 2) : 0;
    counts->max = fmax(counts->max, count);
    counts->previous = count;
    counts->current = 0;
    counts->windows++;
}

void arrival_windows_add(ArrivalWindows *counts, Time time, double requests)
{
    assert_costly(time >= counts->windows * counts->width);
    if (time - counts->windows * counts->width >= counts->width) {
        const int64_t window = time / counts->width;
        end_window(counts);
        /* Empty windows after the first add nothing to any sum. */
        if (counts->windows < window)
            end_window(counts);
        counts->windows = window;
    }
    counts->current += requests;
}

/* Bursts that rise `excess` above the mean in one window of n add excess² / (n - 1) to the
 * variance, so the peak and the variance give their size and their number. */
static void add_bursts(ArrivalsFit *fit, double excess, double variance, double windows,
                       Time length)
{
    const double windows_per_burst = 1 + excess * excess / variance;
    const double seconds = time_seconds(length);
    const double count = fmax(round(windows / windows_per_burst), 1);
    const double size = floor(
        fmin(excess * windows_per_burst / (windows_per_burst - 1), fit->rate * seconds / count));
    const Time every = time_round((double)length / count);
    if (size < 2)
        return;
    fit->arrivals.bursts = (Bursts){every / 2, every, (uint64_t)size};
    fit->rate = fmax(fit->rate - size * count / seconds, 0);
}

ArrivalsFit fit_arrivals(const ArrivalWindows *counts, double requests, Time length)
{
    ArrivalsFit fit = {
        .burstiness = NAN, .peak_rate = NAN, .rate = requests / time_seconds(length)};
    const double windows = (double)counts->windows;
    if (counts->windows < MIN_WINDOWS - 1)
        return fit;
    const double mean = counts->sum / windows;
    const double variance = fmax(counts->squares - counts->sum * mean, 0) / (windows - 1);
    fit.burstiness = variance / mean;
    fit.peak_rate = counts->max / time_seconds(counts->width);
    if (fit.burstiness < 0.1)
        fit.arrivals.pattern = PATTERN_CONSTANT;

    /* By chance alone, the busiest window is about this many standard deviations above the mean.
     * The fitted workload will have that excess too, so it is subtracted. */
    const double lead = sqrt(2 * log(windows));
    if (fit.burstiness < 1 + fmax(0.5, 4 * sqrt(2 / windows)))
        return fit;
    const double sudden_variance = counts->squared_differences / (2 * (windows - 1));
    if (sudden_variance - mean > (variance - mean) / 2) {
        add_bursts(&fit, fmax(counts->max - mean - lead * sqrt(mean), 1), variance - mean, windows,
                   length);
    } else {
        const double peak = (counts->max - lead * sqrt(counts->max)) / mean;
        fit.diurnal = (Diurnal){CLAMP(peak, 1, MAX_DIURNAL_PEAK), length};
    }
    return fit;
}

enum { KEPT_GAPS = 50000, MIN_IDLE_PERIODS = 2 };

typedef struct Gap {
    Time from;
    Time length;
} Gap;

LongGaps long_gaps_make(void)
{
    return (LongGaps){.gaps = g_array_new(FALSE, FALSE, sizeof(Gap))};
}

void long_gaps_clear(LongGaps *gaps)
{
    g_array_unref(gaps->gaps);
}

static int longest_first(const void *a, const void *b)
{
    const Time first = ((const Gap *)a)->length;
    const Time second = ((const Gap *)b)->length;
    return (first < second) - (first > second);
}

static int earliest_first(const void *a, const void *b)
{
    return ((const Gap *)a)->from < ((const Gap *)b)->from ? -1 : 1;
}

void long_gaps_add(LongGaps *gaps, Time time)
{
    assert_costly(time >= gaps->last);
    const Gap gap = {gaps->last, time - gaps->last};
    gaps->last = time;
    if (gap.length <= gaps->too_short)
        return;
    g_array_append_val(gaps->gaps, gap);
    if (gaps->gaps->len < 2 * KEPT_GAPS)
        return;
    g_array_sort(gaps->gaps, longest_first);
    gaps->too_short = g_array_index(gaps->gaps, Gap, KEPT_GAPS).length;
    g_array_set_size(gaps->gaps, KEPT_GAPS);
}

/* A constant, uniform or exponential delay with the lengths' mean, and about their variance. */
static Delay fit_delay(const double *lengths, size_t count)
{
    const double mean = gsl_stats_mean(lengths, 1, count);
    const double half_width = sqrt(3) * gsl_stats_sd_m(lengths, 1, count, mean);
    if (half_width < 0.1 * mean)
        return (Delay){.kind = DELAY_CONSTANT, .base = time_round(mean)};
    if (half_width < mean)
        return (Delay){DELAY_UNIFORM, time_round(mean - half_width),
                       .max = time_round(mean + half_width)};
    return (Delay){.kind = DELAY_EXPONENTIAL, .base = time_round(mean)};
}

OnOff fit_on_off(LongGaps *gaps, double requests, Time tick)
{
    enum { SHORTEST_ACTIVE = 10000 };
    g_array_sort(gaps->gaps, longest_first);
    const Gap *gap = (const void *)gaps->gaps->data;
    /* Of n exponential gaps, one is over ln n + 3 times their mean in one trace of twenty. */
    const double rare = log(requests) + 3;
    guint count = 0;
    double usual_gap = 0;
    Time rest = gaps->last;
    for (guint i = 0; i < gaps->gaps->len && i < requests / 2 - 1 && gap[i].length > 2 * tick;
         i++) {
        rest -= gap[i].length;
        const double mean_of_rest = (double)rest / (requests - i - 2);
        if ((double)gap[i].length > rare * mean_of_rest) {
            count = i + 1;
            usual_gap = mean_of_rest;
        }
    }
    if (count < MIN_IDLE_PERIODS)
        return (OnOff){0};

    g_array_set_size(gaps->gaps, count);
    g_array_sort(gaps->gaps, earliest_first);
    g_autofree double *active = g_new(double, count);
    g_autofree double *idle = g_new(double, count);
    /* A period goes on for about one usual gap beyond its requests. */
    for (guint i = 0; i < count; i++) {
        const Time began = i > 0 ? gap[i - 1].from + gap[i - 1].length : 0;
        active[i] = fmax((double)(gap[i].from - began) + usual_gap, SHORTEST_ACTIVE);
        idle[i] = (double)gap[i].length - usual_gap;
    }
    return (OnOff){fit_delay(active, count), fit_delay(idle, count)};
}
