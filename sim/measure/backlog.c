/* Whether a backlog grows without bound, as far as a run of finite length can tell.
 *
 * Even a stable queue grows for a while after it starts empty, and one at exactly full load grows
 * for ever, by about the square root of its arrivals. A backlog counts as growing if it has risen
 * by more than that, in the last half of the run or in the last tenth, and is still rising at the
 * end. It is taken at its lowest within each tenth, so that a burst which has yet to drain is not
 * mistaken for growth. */
#include "measure/steps.h"
#include "theory/statistics.h"

#include <math.h>

enum { TENTHS = 10 };

/* A false alarm fails a gate, so the evidence must be strong. */
static const double FALSE_ALARMS = 0.001;

typedef struct Tenth {
    double arrivals;
    double lowest; /* of the unanswered requests */
    double rise;   /* from its start to its end */
} Tenth;

static Tenth read_tenth(const Grid *grid, const Step *steps, size_t tenth)
{
    const size_t first = tenth * grid->step_count / TENTHS;
    const size_t end = (tenth + 1) * grid->step_count / TENTHS;
    Tenth result = {.lowest = INFINITY,
                    .rise = steps[end - 1].unanswered - steps[first - 1].unanswered};
    for (size_t i = first; i < end; i++) {
        result.arrivals += steps[i].requests;
        result.lowest = fmin(result.lowest, steps[i].unanswered);
    }
    return result;
}

static Tenth mean_tenth(Courses courses, size_t tenth)
{
    Tenth mean = {0};
    for (size_t k = 0; k < courses.count; k++) {
        const Tenth own = read_tenth(courses.grid, courses.replications[k], tenth);
        mean.arrivals += own.arrivals / (double)courses.count;
        mean.rise += own.rise / (double)courses.count;
    }
    return mean;
}

/* Between the last tenth and the one that is `back` tenths before it. */
static bool has_grown(Courses courses, size_t back)
{
    const size_t last = TENTHS - 1;
    const Tenth final = mean_tenth(courses, last);
    /* More traffic keeps more requests in flight without any backlog, by Little's law. */
    const double earlier_arrivals = mean_tenth(courses, last - back).arrivals;
    const double scale = earlier_arrivals > 0 ? fmax(final.arrivals / earlier_arrivals, 1) : 1;
    g_autofree double *growths = g_new(double, courses.count);
    for (size_t k = 0; k < courses.count; k++)
        growths[k] = read_tenth(courses.grid, courses.replications[k], last).lowest -
                     read_tenth(courses.grid, courses.replications[k], last - back).lowest * scale;

    const Estimate growth = estimate_mean_at(growths, courses.count, FALSE_ALARMS);
    if (final.rise < growth.mean / (double)back / 2)
        return false;
    /* M/M/1 at full load gains 0.46 of this on average, with a standard deviation of about 1.1. */
    const double root = sqrt(final.arrivals * (double)back);
    const bool is_beyond_chance = growth.mean > root * (0.5 + 4 / sqrt((double)courses.count));
    const bool is_consistent = growth.mean > standard_deviation(growths, courses.count) / 2;
    if (courses.count < 2)
        return is_beyond_chance;
    return is_consistent && (is_beyond_chance || growth.low > root / 2);
}

bool backlog_is_growing(Courses courses)
{
    return courses.count > 0 && courses.grid->step_count >= TENTHS &&
           (has_grown(courses, TENTHS / 2) || has_grown(courses, 1));
}
