/* Whether a backlog grows without bound, as far as a run of finite length can tell.
 *
 * Even a stable queue grows for a while after it starts empty, and one at exactly full load grows
 * for ever, by about the square root of its arrivals. A backlog counts as growing if it has risen
 * by more than that towards the end of the run, and is still rising. The run is split into blocks,
 * and the backlog is taken at its lowest within each, so that a burst which has yet to drain is not
 * mistaken for growth. Where the load has a cycle, only times at the same phase are compared. */
#include "measure/trajectory.h"
#include "schema/metric.h"
#include "theory/statistics.h"

#include <math.h>

enum { MIN_STEPS_PER_BLOCK = 4 };

/* Below this count, Student's interval is too wide to use, and arrivals are taken to be Poisson. */
enum { FEW_REPLICATIONS = 5 };

/* A false alarm fails a gate, so the evidence must be strong. */
static const double FALSE_ALARMS = 0.001;

/* Near full load a backlog's growth slows a little as it settles into its long-run pace. */
static const double SLOWEST_PACE = 0.8;

/* The last of this many blocks is compared with the one that is `back` blocks before it. */
typedef struct BlockComparison {
    size_t blocks;
    size_t back;
} BlockComparison;

/* Over the last half of the run, its last tenth, and its last fortieth. */
static const BlockComparison COMPARISONS[] = {{10, 5}, {10, 1}, {40, 1}};

typedef struct StepBlock {
    size_t first;
    size_t end;
} StepBlock;

static StepBlock shift_back(StepBlock block, size_t steps)
{
    steps = MIN(steps, block.first);
    return (StepBlock){block.first - steps, block.end - steps};
}

static double lowest_in(const Step *steps, StepBlock block)
{
    double lowest = INFINITY;
    for (size_t i = block.first; i < block.end; i++)
        lowest = fmin(lowest, steps[i].backlog);
    return lowest;
}

static double mean_in(const Step *steps, StepBlock block)
{
    double total = 0;
    for (size_t i = block.first; i < block.end; i++)
        total += steps[i].backlog;
    return total / (double)(block.end - block.first);
}

/* As a mean over the replications. */
static double arrivals_in(Trajectories trajectories, StepBlock block)
{
    double total = 0;
    for (size_t k = 0; k < trajectories.count; k++)
        for (size_t i = block.first; i < block.end; i++)
            total += trajectories.replications[k][i].requests;
    return total / (double)trajectories.count;
}

/* The factor by which the traffic has grown; 1 unless the replications agree that it has. */
static double arrivals_growth(Trajectories trajectories, StepBlock earlier, StepBlock later)
{
    g_autofree double *gains = g_new(double, trajectories.count);
    for (size_t k = 0; k < trajectories.count; k++) {
        const Trajectories own = {trajectories.timeline, trajectories.replications + k, 1};
        gains[k] = arrivals_in(own, later) - arrivals_in(own, earlier);
    }
    if (estimate_mean(gains, trajectories.count).low <= 0)
        return 1;
    return fmax(1, ratio(arrivals_in(trajectories, later), arrivals_in(trajectories, earlier)));
}

/* More traffic keeps more requests in flight without any backlog, by Little's law. Those in flight
 * early in a block arrived in the one before. */
static double traffic_growth(Trajectories trajectories, StepBlock earlier, StepBlock later)
{
    const size_t width = later.end - later.first;
    return fmax(
        arrivals_growth(trajectories, earlier, later),
        arrivals_growth(trajectories, shift_back(earlier, width), shift_back(later, width)));
}

/* Whether the second half of the last block clearly falls short of the pace of the growth. */
static bool has_levelled_off(Trajectories trajectories, StepBlock last, double growth_per_step)
{
    const size_t steps = MIN(
        timeline_whole_periods(trajectories.timeline, (last.end - last.first) / 2), last.end - 1);
    g_autofree double *rises = g_new(double, trajectories.count);
    for (size_t k = 0; k < trajectories.count; k++)
        rises[k] = trajectories.replications[k][last.end - 1].backlog -
                   trajectories.replications[k][last.end - 1 - steps].backlog;
    const Estimate rise = estimate_mean(rises, trajectories.count);
    const double poisson_reach =
        2 * sqrt(2 * arrivals_in(trajectories, (StepBlock){last.end - steps, last.end}));
    const double max_rise = trajectories.count < FEW_REPLICATIONS
                                ? fmin(rise.high, rise.mean + poisson_reach)
                                : rise.high;
    return max_rise < SLOWEST_PACE * growth_per_step * (double)steps;
}

/* What one comparison shows. It is all zero if the backlog has levelled off. */
typedef struct Growth {
    Estimate amount;
    double deviation; /* between the replications */
    double arrivals;  /* meanwhile */
} Growth;

static Growth measure_growth(Trajectories trajectories, BlockComparison comparison, double tail)
{
    const size_t step_count = trajectories.timeline->step_count;
    const size_t width = step_count / comparison.blocks;
    const StepBlock last = {step_count - width, step_count};
    const size_t lag = timeline_whole_periods(trajectories.timeline, comparison.back * width);
    if (width < MIN_STEPS_PER_BLOCK || lag > last.first)
        return (Growth){0};
    const StepBlock earlier = shift_back(last, lag);
    const double scale = traffic_growth(trajectories, earlier, last);
    g_autofree double *growths = g_new(double, trajectories.count);
    for (size_t k = 0; k < trajectories.count; k++)
        growths[k] = lowest_in(trajectories.replications[k], last) -
                     lowest_in(trajectories.replications[k], earlier) -
                     mean_in(trajectories.replications[k], earlier) * (scale - 1);
    const Estimate amount = estimate_mean_at(growths, trajectories.count, tail);
    if (has_levelled_off(trajectories, last, amount.mean / (double)lag))
        return (Growth){0};
    return (Growth){amount,
                    trajectories.count > 1 ? standard_deviation(growths, trajectories.count) : 0,
                    arrivals_in(trajectories, (StepBlock){earlier.end, last.end})};
}

static bool has_grown(Trajectories trajectories, BlockComparison comparison)
{
    const Growth growth = measure_growth(trajectories, comparison, FALSE_ALARMS);
    /* M/M/1 at full load gains up to 0.46 of this on average, with a standard deviation of 1.1. */
    const double root = sqrt(growth.arrivals);
    const double deviation = fmax(1.1 * root, growth.deviation);
    const bool is_beyond_chance =
        growth.amount.mean > root / 2 + 3.1 * deviation / sqrt((double)trajectories.count);
    /* Burstier traffic makes a stable queue gain more, but no more than half its own deviation. */
    const bool is_consistent = growth.amount.mean > growth.deviation / 2;
    return is_consistent && (is_beyond_chance || growth.amount.low > root / 2);
}

/* Whether it rose in every one of ten blocks, and by far more in all than chance gives. */
static bool has_grown_throughout(const Step *steps, StepBlock stretch, double arrivals)
{
    enum { BLOCKS = 10, MIN_ROOTS = 3 };
    const size_t width = (stretch.end - stretch.first) / BLOCKS;
    StepBlock block = {stretch.end - width, stretch.end};
    const double at_end = lowest_in(steps, block);
    for (int i = 1; i < BLOCKS; i++, block = shift_back(block, width))
        if (!(lowest_in(steps, shift_back(block, width)) < lowest_in(steps, block)))
            return false;
    return at_end - lowest_in(steps, block) > MIN_ROOTS * sqrt(arrivals);
}

/* An unlucky ring overloads a node in some replications, and in the rest nothing grows. */
static bool grows_in_some_replications(Trajectories trajectories)
{
    static const double MIN_SHARE = 0.01;
    const Timeline *timeline = trajectories.timeline;
    const Time from =
        timeline_has_events(timeline) ? MIN(timeline->events.to, timeline->duration - 1) : 0;
    const StepBlock stretch = {timeline_step_of(timeline, from), timeline->step_count};
    const double arrivals = arrivals_in(trajectories, stretch);
    double growing = 0;
    for (size_t k = 0; k < trajectories.count; k++)
        growing += has_grown_throughout(trajectories.replications[k], stretch, arrivals);
    return estimate_binomial(growing, (double)trajectories.count, TAIL_OF_95).low > MIN_SHARE;
}

bool backlog_is_growing(Trajectories trajectories)
{
    for (size_t i = 0; trajectories.count > 0 && i < G_N_ELEMENTS(COMPARISONS); i++)
        if (has_grown(trajectories, COMPARISONS[i]))
            return true;
    return trajectories.count > 0 && grows_in_some_replications(trajectories);
}

bool backlog_ends_higher(Trajectories trajectories)
{
    const size_t step_count = trajectories.timeline->step_count;
    double halfway = 0;
    double at_end = 0;
    for (size_t k = 0; k < trajectories.count; k++) {
        halfway += trajectories.replications[k][step_count / 2].backlog;
        at_end += trajectories.replications[k][step_count - 1].backlog;
    }
    return at_end > halfway;
}

bool backlog_is_rising(Trajectories trajectories)
{
    for (size_t i = 0; trajectories.count > 1 && i < G_N_ELEMENTS(COMPARISONS); i++)
        if (measure_growth(trajectories, COMPARISONS[i], TAIL_OF_95 / 5).amount.low > 0)
            return true;
    return backlog_is_growing(trajectories);
}
