#include "theory/caching.h"

#include "theory/roots.h"

#include <math.h>

double stampede_herd(double rate, double refill)
{
    return 1 + rate * refill;
}

double xfetch_refreshers(double beta)
{
    return exp(1 / beta);
}

double ttl_hit_ratio(double rate, double ttl, double refill, bool single_fill)
{
    const double fresh = single_fill ? ttl : ttl + refill + expm1(-rate * refill) / rate;
    return rate * fresh / (1 + rate * fresh + rate * refill);
}

typedef struct LruOccupancy {
    double entries;
    double hit_ratio;
} LruOccupancy;

/* Che's approximation: a key stays for the characteristic `time` after its last read, and rank k is
 * read at the rate k^-exponent. Ranks are summed in bands whose width is a thousandth of their
 * rank, so that even a billion keys take little time. */
static LruOccupancy occupancy(double exponent, uint64_t keys, double time)
{
    double entries = 0;
    double hits = 0;
    double reads = 0;
    for (uint64_t first = 1, width = 1; first <= keys; first += width) {
        width = first / 1000 + 1 < keys - first + 1 ? first / 1000 + 1 : keys - first + 1;
        const double rate = pow((double)first + (double)(width - 1) / 2, -exponent);
        const double present = -expm1(-rate * time) * (double)width;
        entries += present;
        hits += rate * present;
        reads += rate * (double)width;
    }
    return (LruOccupancy){entries, hits / reads};
}

typedef struct CheProblem {
    double exponent;
    uint64_t keys;
    LruOccupancy goal;
} CheProblem;

static bool is_short_of_goal(double log_time, const void *context)
{
    const CheProblem *problem = context;
    const LruOccupancy reached = occupancy(problem->exponent, problem->keys, exp(log_time));
    return reached.entries < problem->goal.entries && reached.hit_ratio < problem->goal.hit_ratio;
}

/* Returns the occupancy at the characteristic time at which either the entries or the hit ratio
 * first reach their goal. It errs low, so that rounding the entries up never adds one too many. */
static LruOccupancy occupancy_reaching(double exponent, uint64_t keys, LruOccupancy goal)
{
    enum { STEPS = 50 };
    const Bracket log_time = bisect_bracket(is_short_of_goal, &(CheProblem){exponent, keys, goal},
                                            (Bracket){-50, 700}, STEPS);
    return occupancy(exponent, keys, exp(log_time.low));
}

double lru_hit_ratio(double exponent, uint64_t keys, uint64_t entries)
{
    if (entries >= keys)
        return 1;
    return occupancy_reaching(exponent, keys, (LruOccupancy){(double)entries, INFINITY}).hit_ratio;
}

double lru_entries_for(double exponent, uint64_t keys, double hit_ratio)
{
    if (hit_ratio >= 1)
        return (double)keys;
    return occupancy_reaching(exponent, keys, (LruOccupancy){INFINITY, hit_ratio}).entries;
}
