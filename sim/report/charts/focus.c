#include "report/charts/focus.h"

#include <math.h>

/* As shares of the run. */
static const double LONGEST_BRIEF = 0.02;
/* As shares of the largest departure from the usual level. */
static const double MIN_SEEN = 0.15;
static const double NEARLY_LARGEST = 0.9;

/* One panel's steps. Of stacked areas, the lowest one stands for all. */
typedef struct Steps {
    const DataPoint *points;
    size_t count;
    bool is_log;
    double usual; /* the mean level, which a brief spike hardly moves */
} Steps;

static double level(const Steps *steps, size_t index)
{
    const double y = steps->points[index].y;
    if (!steps->is_log)
        return y;
    return y > 0 ? log(y) : NAN;
}

static Steps steps_of(const Chart *chart, const PanelSpec *panel)
{
    if (panel->traces->len == 0)
        return (Steps){0};
    const GArray *points = ((const Trace *)panel->traces->pdata[0])->points;
    Steps steps = {(const DataPoint *)(const void *)points->data, points->len, chart->y.is_log, 0};
    double sum = 0;
    double time = 0;
    for (size_t i = 0; i + 1 < steps.count; i++) {
        if (isnan(level(&steps, i)))
            continue;
        const double width = steps.points[i + 1].x - steps.points[i].x;
        sum += level(&steps, i) * width;
        time += width;
    }
    steps.usual = sum / time;
    return steps;
}

/* NaN in a gap. */
static double departure(const Steps *steps, size_t index)
{
    return fabs(level(steps, index) - steps->usual);
}

static double largest_departure(const Steps *steps)
{
    double largest = 0;
    for (size_t i = 0; i < steps->count; i++)
        largest = fmax(largest, departure(steps, i));
    return largest;
}

/* Adds the first spike that is about as large as any, from where it passes `min` to where it is
 * back. Returns how long the steps are past `min` in all. */
static double add_spike(Extent *spikes, const Steps *steps, double min)
{
    const double largest = largest_departure(steps);
    if (!(largest > min))
        return 0;
    size_t first = 0;
    while (!(departure(steps, first) >= fmax(NEARLY_LARGEST * largest, min)))
        first++;
    size_t end = first + 1;
    while (first > 0 && departure(steps, first - 1) > min)
        first--;
    while (departure(steps, end) > min)
        end++;
    extent_add(spikes, steps->points[first].x);
    extent_add(spikes, steps->points[end].x);

    double time = 0;
    for (size_t i = 0; i + 1 < steps->count; i++)
        if (departure(steps, i) > min)
            time += steps->points[i + 1].x - steps->points[i].x;
    return time;
}

Extent chart_find_focus(const Chart *chart)
{
    if (chart->kind != CHART_STEPS && chart->kind != CHART_AREAS)
        return EXTENT_EMPTY;
    double largest = 0;
    const double duration = chart->duration;
    for (guint i = 0; i < chart->panels->len; i++) {
        const Steps steps = steps_of(chart, chart->panels->pdata[i]);
        largest = fmax(largest, largest_departure(&steps));
    }
    Extent spikes = EXTENT_EMPTY;
    for (guint i = 0; i < chart->panels->len; i++) {
        const Steps steps = steps_of(chart, chart->panels->pdata[i]);
        if (add_spike(&spikes, &steps, MIN_SEEN * largest) > 2 * LONGEST_BRIEF * duration)
            return EXTENT_EMPTY;
    }
    const double length = spikes.max - spikes.min;
    if (!(length > 0 && length <= LONGEST_BRIEF * duration))
        return EXTENT_EMPTY;
    /* Twice its length on each side, and outwards to round numbers. */
    const double unit = pow(10, floor(log10(2 * length)));
    return (Extent){fmax(floor((spikes.min - 2 * length) / unit + 1e-6) * unit, 0),
                    fmin(ceil((spikes.max + 2 * length) / unit - 1e-6) * unit, duration)};
}
