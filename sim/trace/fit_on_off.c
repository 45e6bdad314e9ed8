#include "trace/fit_on_off.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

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
    const double reach = sqrt(3) * gsl_stats_sd_m(lengths, 1, count, mean);
    if (reach < 0.1 * mean)
        return (Delay){.kind = DELAY_CONSTANT, .base = time_round(mean)};
    if (reach < mean)
        return (Delay){DELAY_UNIFORM, time_round(mean - reach), .max = time_round(mean + reach)};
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
