#include "workload/rate_curve.h"

const Setting RATE_CURVE_SETTINGS[] = {
    {SETTING(RateCurveSpec, file, "file", TYPE_TEXT), .traits = SETTING_REQUIRED,
     .help = "A Prometheus range query's reply, or a CSV file of times and values. Each value "
             "holds until the next, and `duration` defaults to their length."},
    {SETTING(RateCurveSpec, per, "per", TYPE_TIME_UNIT), .traits = SETTING_POSITIVE,
     .help = "The time that a value counts requests over. Without it, the one in the column's "
             "name, or `1s`."},
    {SETTING(RateCurveSpec, series, "series", TYPE_TEXT),
     .help = "Which of several: the value of one of its labels, or its column's name."},
    {SETTING(RateCurveSpec, from, "from", TYPE_TEXT),
     .help =
         "Where to start: a time as the file writes them, or one such as `90m` after its first."},
    TIME_SETTINGS(RateCurveSpec),
    {0},
};

RateStep rate_curve_step(const RateCurve *curve, Time time)
{
    size_t low = 0;
    size_t high = curve->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (curve->steps[middle].until <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low < curve->count ? curve->steps[low] : (RateStep){TIME_NEVER, 0};
}

double rate_curve_mean(const RateCurve *curve, Time duration)
{
    double area = 0;
    Time from = 0;
    for (const RateStep *step = curve->steps; step < curve->steps + curve->count && from < duration;
         step++) {
        area += step->level * (double)(MIN(step->until, duration) - from);
        from = step->until;
    }
    return area / (double)duration;
}
