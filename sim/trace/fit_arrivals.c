#include "trace/fit_arrivals.h"

#include <math.h>

enum { MIN_WINDOWS = 10, MAX_DIURNAL_PEAK = 100 };

WindowCounts window_counts_make(Time span, Time tick)
{
    Time width = TIME_SECOND;
    while (width > MAX(tick, 1) && span < MIN_WINDOWS * width)
        width /= 10;
    return (WindowCounts){.width = MAX(width, tick)};
}

static void end_window(WindowCounts *counts)
{
    const double count = counts->current;
    counts->sum += count;
    counts->squares += count * count;
    counts->neighbours += counts->windows > 0 ? pow(count - counts->previous, 2) : 0;
    counts->max = fmax(counts->max, count);
    counts->previous = count;
    counts->current = 0;
    counts->windows++;
}

void window_counts_add(WindowCounts *counts, Time time, double requests)
{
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
    const double apart = 1 + excess * excess / variance;
    const double seconds = time_seconds(length);
    const double count = fmax(round(windows / apart), 1);
    const double size = floor(fmin(excess * apart / (apart - 1), fit->rate * seconds / count));
    const Time every = time_round((double)length / count);
    if (size < 2)
        return;
    fit->arrivals.bursts = (Bursts){every / 2, every, (uint64_t)size};
    fit->rate = fmax(fit->rate - size * count / seconds, 0);
}

ArrivalsFit fit_arrivals(const WindowCounts *counts, double requests, Time length)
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

    /* Chance alone gives the busiest window a lead, which the fitted workload will have again. */
    const double lead = sqrt(2 * log(windows));
    if (fit.burstiness < 1 + fmax(0.5, 4 * sqrt(2 / windows)))
        return fit;
    const double sudden_variance = counts->neighbours / (2 * (windows - 1));
    if (sudden_variance - mean > (variance - mean) / 2) {
        add_bursts(&fit, fmax(counts->max - mean - lead * sqrt(mean), 1), variance - mean, windows,
                   length);
    } else {
        const double peak = (counts->max - lead * sqrt(counts->max)) / mean;
        fit.diurnal = (Diurnal){CLAMP(peak, 1, MAX_DIURNAL_PEAK), length};
    }
    return fit;
}
