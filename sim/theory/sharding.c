#include "theory/sharding.h"

#include "theory/roots.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

double nodes_needed(double load, double limit)
{
    /* A load that is a whole multiple but for rounding needs no further node. */
    return fmax(ceil(load / limit * (1 - 1e-12)), 1);
}

double hot_key_share(double hot, double nodes)
{
    return hot + (1 - hot) / nodes;
}

static uint64_t greatest_common_divisor(uint64_t a, uint64_t b)
{
    return b == 0 ? a : greatest_common_divisor(b, a % b);
}

/* In each cycle of lcm(from, to) keys, only the first min(from, to) stay. */
double modulo_remap(uint64_t from, uint64_t to)
{
    return 1 - (double)greatest_common_divisor(from, to) / fmax((double)from, (double)to);
}

double ring_remap(uint64_t from, uint64_t to)
{
    return fabs((double)to - (double)from) / fmax((double)from, (double)to);
}

double ring_spread(double nodes, double vnodes)
{
    return sqrt((nodes - 1) / (nodes * vnodes + 1));
}

/* The shares are independent Gamma(vnodes) variables over their sum, and do not depend on that sum.
 * So this is the mean of the largest variable, over the mean of one. */
double ring_imbalance(double nodes, double vnodes)
{
    enum { STEPS = 2000 };
    const double from = fmax(vnodes - 8 * sqrt(vnodes), 0);
    const double step = (vnodes + 10 * sqrt(vnodes) + 30 - from) / STEPS;
    double largest = from;
    for (int i = 0; i < STEPS; i++)
        largest +=
            step * -expm1(nodes * log1p(-gsl_cdf_gamma_Q(from + (i + 0.5) * step, vnodes, 1)));
    return nodes > 1 ? largest / vnodes : 1;
}

typedef struct ImbalanceProblem {
    double nodes;
    double vnodes;
    double chance;
} ImbalanceProblem;

/* One node's share has a beta distribution. The sum of the nodes' chances of exceeding the
 * imbalance (the union bound) is a close upper bound on the chance that any of them does. */
static bool is_exceeded_too_often(double imbalance, const void *context)
{
    const ImbalanceProblem *ring = context;
    const double chance_for_node =
        gsl_cdf_beta_Q(imbalance / ring->nodes, ring->vnodes, (ring->nodes - 1) * ring->vnodes);
    return ring->nodes * chance_for_node > ring->chance;
}

double ring_unlucky_imbalance(double nodes, double vnodes, double chance)
{
    enum { STEPS = 40 };
    const ImbalanceProblem problem = {nodes, vnodes, chance};
    const Bracket possible = {1, fmin(1 + (10 * sqrt(vnodes) + 30) / vnodes, nodes)};
    return bisect_bracket(is_exceeded_too_often, &problem, possible, STEPS).high;
}
