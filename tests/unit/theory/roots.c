#include "theory/roots.h"

#include <criterion/criterion.h>
#include <math.h>

static bool has_square_below(double x, const void *square)
{
    return x * x < *(const double *)square;
}

Test(roots, bisection_halves_the_bracket_around_the_root)
{
    const Bracket bracket = bisect_bracket(has_square_below, &(double){2}, (Bracket){0, 4}, 30);
    cr_expect(bracket.low < sqrt(2) && sqrt(2) < bracket.high);
    cr_expect_eq(bracket.high - bracket.low, ldexp(4, -30));
}

Test(roots, bisection_keeps_its_low_end_below_a_root_that_it_meets_exactly)
{
    const Bracket bracket = bisect_bracket(has_square_below, &(double){4}, (Bracket){0, 4}, 10);
    cr_expect_eq(bracket.low, 2 - ldexp(4, -10));
    cr_expect_eq(bracket.high, 2);
}

Test(roots, bisection_stays_at_the_end_that_is_nearest_to_a_root_outside)
{
    cr_expect_eq(bisect_bracket(has_square_below, &(double){100}, (Bracket){1, 4}, 80).high, 4);
    cr_expect_eq(bisect_bracket(has_square_below, &(double){0}, (Bracket){1, 4}, 80).low, 1);
    cr_expect_eq(bisect_bracket(has_square_below, &(double){2}, (Bracket){1, 1}, 80).high, 1);
}
