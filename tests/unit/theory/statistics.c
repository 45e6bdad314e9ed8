#include "theory/statistics.h"

#include <criterion/criterion.h>
#include <glib.h>
#include <math.h>

Test(statistics, the_interval_is_students)
{
    /* Mean 3, standard error √0.5, and t(0.975, 4) = 2.776445. */
    const Estimate estimate = estimate_mean((double[]){1, 2, NAN, 3, 4, 5}, 6);
    cr_expect_float_eq(estimate.high, 3 + 2.776445 * sqrt(0.5), 1e-6);
    cr_expect(isnan(estimate_mean((double[]){1}, 1).low));
}

static Estimate proportion_of(size_t ones, size_t count)
{
    g_autofree double *values = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = i < ones;
    return estimate_proportion(values, count, TAIL_OF_95);
}

Test(statistics, a_unanimous_proportion_has_its_closed_form_bound)
{
    cr_expect_float_eq(proportion_of(5, 5).low, pow(0.025, 0.2), 1e-12);
    cr_expect_eq(proportion_of(5, 5).high, 1);
    cr_expect_eq(proportion_of(0, 5).low, 0);
    cr_expect_float_eq(proportion_of(0, 5).high, 1 - pow(0.025, 0.2), 1e-12);
}

/* The normal approximation errs by a term in 1/n, whose factor is below 2. */
Test(statistics, a_proportion_of_many_values_nears_the_normal_interval)
{
    enum { COUNT = 45000 };
    for (size_t ones = COUNT / 50; ones < COUNT; ones += COUNT / 50) {
        const Estimate estimate = proportion_of(ones, COUNT);
        const double reach = 1.959964 * sqrt(estimate.mean * (1 - estimate.mean) / COUNT);
        cr_expect(fabs(estimate.low - (estimate.mean - reach)) < 2.0 / COUNT, "%zu", ones);
        cr_expect(fabs(estimate.high - (estimate.mean + reach)) < 2.0 / COUNT, "%zu", ones);
    }
}

/* The one-sided 95/95 factors are those of Owen's tables (1963). */
Test(statistics, tolerance_bounds_have_their_tabulated_factors)
{
    static const struct {
        size_t count;
        double factor;
    } rows[] = {{5, 4.203}, {10, 2.911}, {20, 2.396}, {100, 1.927}};
    double values[100];
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        values[i] = (double)i;
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const Estimate bounds = estimate_tolerance_bounds(values, rows[i].count, 0.05);
        cr_expect_float_eq((bounds.high - bounds.mean) / standard_deviation(values, rows[i].count),
                           rows[i].factor, 0.0005);
    }
}
