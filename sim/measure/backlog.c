/* Whether a backlog grows without bound, as far as a run of finite length can tell.
 *
 * Even a stable queue grows for a while after it starts empty, and one at exactly full load grows
 * for ever, by about the square root of its arrivals. A backlog counts as growing if it has risen
 * by more than that towards the end of the run, and is still rising. The run is cut into blocks,
 * and the backlog is taken at its lowest within each, so that a burst which has yet to drain is not
 * mistaken for growth. */
#include "measure/steps.h"
#include "schema/metric.h"
#include "theory/statistics.h"

#include <math.h>

enum { LEAST_STEPS_A_BLOCK = 4 };

/* A false alarm fails a gate, so the evidence must be strong. */
static const double FALSE_ALARMS = 0.001;

/* Near full load a backlog's growth slows a little as it settles into its long-run pace. */
static const double SLOWEST_PACE = 0.8;

/* The last block is compared with the one that is `back` blocks before it. */
typedef struct Comparison {
    size_t blocks;
    size_t back;
} Comparison;

/* Over the last half of the run, its last tenth, and its last fortieth. */
static const Comparison COMPARISONS[] = {{10, 5}, {10, 1}, {40, 1}};

typedef struct Block {
    size_t first;
    size_t end;
} Block;

static Block block_before_last(const Grid *grid, size_t blocks, size_t back)
{
    const size_t index = blocks - 1 - back;
    return (Block){index * grid->step_count / blocks, (index + 1) * grid->step_count / blocks};
}

static double lowest_in(const Step *steps, Block block)
{
    double lowest = INFINITY;
    for (size_t i = block.first; i < block.end; i++)
        lowest = fmin(lowest, steps[i].unanswered);
    return lowest;
}

static double mean_in(const Step *steps, Block block)
{
    double total = 0;
    for (size_t i = block.first; i < block.end; i++)
        total += steps[i].unanswered;
    return total / (double)(block.end - block.first);
}

/* As a mean over the replications and the block's steps. */
static double arrivals_a_step(Courses courses, Block block)
{
    double total = 0;
    for (size_t k = 0; k < courses.count; k++)
        for (size_t i = block.first; i < block.end; i++)
            total += courses.replications[k][i].requests;
    return total / (double)courses.count / (double)(block.end - block.first);
}

/* More traffic keeps more requests in flight without any backlog, by Little's law. Those in flight
 * early in a block arrived in the one before. */
static double traffic_growth(Courses courses, Comparison comparison)
{
    double growth = 1;
    for (size_t lag = 0; lag < 2; lag++) {
        const Block later = block_before_last(courses.grid, comparison.blocks, lag);
        const Block earlier =
            block_before_last(courses.grid, comparison.blocks, comparison.back + lag);
        growth =
            fmax(growth, ratio(arrivals_a_step(courses, later), arrivals_a_step(courses, earlier)));
    }
    return growth;
}

/* Whether the second half of the last block clearly falls short of the pace of the growth. */
static bool has_levelled_off(Courses courses, Block last, double growth_a_step)
{
    const size_t steps = (last.end - last.first) / 2;
    g_autofree double *rises = g_new(double, courses.count);
    for (size_t k = 0; k < courses.count; k++)
        rises[k] = courses.replications[k][last.end - 1].unanswered -
                   courses.replications[k][last.end - 1 - steps].unanswered;
    const Estimate rise = estimate_mean(rises, courses.count);
    const double poisson_reach = 2 * sqrt(2 * arrivals_a_step(courses, last) * (double)steps);
    return fmin(rise.high, rise.mean + poisson_reach) <
           SLOWEST_PACE * growth_a_step * (double)steps;
}

static bool has_grown(Courses courses, Comparison comparison)
{
    const Block last = block_before_last(courses.grid, comparison.blocks, 0);
    const Block earlier = block_before_last(courses.grid, comparison.blocks, comparison.back);
    const double scale = traffic_growth(courses, comparison);
    g_autofree double *growths = g_new(double, courses.count);
    for (size_t k = 0; k < courses.count; k++)
        growths[k] = lowest_in(courses.replications[k], last) -
                     lowest_in(courses.replications[k], earlier) -
                     mean_in(courses.replications[k], earlier) * (scale - 1);
    const Estimate growth = estimate_mean_at(growths, courses.count, FALSE_ALARMS);
    const double steps = (double)(last.first - earlier.first);
    if (has_levelled_off(courses, last, growth.mean / steps))
        return false;

    /* M/M/1 at full load gains up to 0.46 of this on average, with a standard deviation of 1.1. */
    const double root = sqrt(arrivals_a_step(courses, last) * steps);
    const bool is_beyond_chance = growth.mean > root * (0.5 + 3.4 / sqrt((double)courses.count));
    if (courses.count < 2)
        return is_beyond_chance;
    /* Burstier traffic makes a stable queue gain more, but no more than half its own deviation. */
    const bool is_consistent = growth.mean > standard_deviation(growths, courses.count) / 2;
    return is_consistent && (is_beyond_chance || growth.low > root / 2);
}

bool backlog_is_growing(Courses courses)
{
    for (size_t i = 0; courses.count > 0 && i < G_N_ELEMENTS(COMPARISONS); i++)
        if (courses.grid->step_count >= COMPARISONS[i].blocks * LEAST_STEPS_A_BLOCK &&
            has_grown(courses, COMPARISONS[i]))
            return true;
    return false;
}
