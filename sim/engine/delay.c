#include "engine/delay.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

/* Straight between the knots, and along the outer segments beyond them. */
static inline Time percentile_at(const Delay *delay, double deviate)
{
    const DelayKnot *low = delay->knots;
    while (low + 2 < delay->knots + delay->count && deviate > low[1].deviate)
        low++;
    const double slope = (low[1].log_ns - low->log_ns) / (low[1].deviate - low->deviate);
    const Time drawn = time_round(exp(low->log_ns + slope * (deviate - low->deviate)));
    return CLAMP(drawn, delay->base, delay->max);
}

static const Delay *pick_part(const Delay *mix, Random *random)
{
    double remaining = random_uniform(random);
    size_t i = 0;
    for (; i + 1 < mix->count && remaining >= mix->parts[i].share; i++)
        remaining -= mix->parts[i].share;
    return &mix->parts[i];
}

Time delay_draw_shaped(const Delay *delay, Random *random)
{
    switch (delay->kind) {
    case DELAY_UNIFORM:
        return delay->base + (Time)random_below(random, (uint64_t)(delay->max - delay->base) + 1);
    case DELAY_PARETO:
        return time_round((double)delay->base * exp(random_exponential(random) / delay->alpha));
    case DELAY_PERCENTILES:
        return percentile_at(delay, random_gaussian(random));
    default:
        return delay_draw(pick_part(delay, random), random);
    }
}

static double percentiles_mean(const Delay *delay)
{
    enum { STEPS = 2000 };
    double total = 0;
    for (int i = 0; i < STEPS; i++)
        total += time_seconds(percentile_at(delay, gsl_cdf_ugaussian_Pinv((i + 0.5) / STEPS)));
    return total / STEPS;
}

static double mix_mean(const Delay *mix)
{
    double mean = 0;
    for (size_t i = 0; i < mix->count; i++)
        mean += mix->parts[i].share * delay_typical(&mix->parts[i]);
    return mean;
}

/* With all the deviates drawn first, the processor can overlap their exponentials. */
static void draw_many_percentiles(const Delay *delay, Random *random, Time *times, size_t count)
{
    enum { AT_ONCE = 64 };
    double deviates[AT_ONCE];
    for (size_t done = 0; done < count; done += AT_ONCE) {
        const size_t length = MIN(count - done, AT_ONCE);
        for (size_t i = 0; i < length; i++)
            deviates[i] = random_gaussian(random);
        for (size_t i = 0; i < length; i++)
            times[done + i] = percentile_at(delay, deviates[i]);
    }
}

void delay_draw_many(const Delay *delay, Random *random, Time *times, size_t count)
{
    if (delay->kind == DELAY_PERCENTILES) {
        draw_many_percentiles(delay, random, times, count);
        return;
    }
    if (delay->kind != DELAY_EXPONENTIAL) {
        for (size_t i = 0; i < count; i++)
            times[i] = delay_draw(delay, random);
        return;
    }
    /* Copies, which the compiler can keep in registers. */
    const Delay exponential = {.kind = DELAY_EXPONENTIAL, .base = delay->base};
    Random stream = *random;
    for (size_t i = 0; i < count; i++)
        times[i] = delay_draw(&exponential, &stream);
    *random = stream;
}

bool delay_is_same(const Delay *a, const Delay *b)
{
    return a->kind == b->kind && a->base == b->base && a->max == b->max && a->alpha == b->alpha &&
           a->knots == b->knots && a->parts == b->parts;
}

double delay_typical(const Delay *delay)
{
    const double base = time_seconds(delay->base);
    switch (delay->kind) {
    case DELAY_UNIFORM:
        return (base + time_seconds(delay->max)) / 2;
    case DELAY_PARETO:
        return base *
               (delay->alpha > 1 ? delay->alpha / (delay->alpha - 1) : exp2(1 / delay->alpha));
    case DELAY_PERCENTILES:
        return percentiles_mean(delay);
    case DELAY_MIX:
        return mix_mean(delay);
    default:
        return base;
    }
}
