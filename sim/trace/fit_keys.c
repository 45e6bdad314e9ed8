/* A line through the sorted counts would be biased, as sorting turns noise into slope and the
 * rarest keys are never seen. This matches what a cache feels instead: the chance that a request is
 * for a new key, after a random half of the requests, a quarter, and so on. */
#include "trace/fit_keys.h"

#include <glib.h>
#include <math.h>

enum { MAX_SAMPLES = 64, MAX_HUNDREDTHS = 400, MAX_KEYS_FOR_EACH_SEEN = 1000 };

/* What a celebrity must have of the requests, and take off the error to be worth naming. */
static const double MIN_SHARE = 0.005;
static const double MIN_REQUESTS = 20;
static const double MIN_GAIN = 0.003;

typedef struct Observed {
    double requests;
    double distinct;
    size_t sample_count;
    double novelty[MAX_SAMPLES]; /* in a sample of 1 in 2^i requests */
} Observed;

typedef struct Shape {
    double count;
    double zipf;
    double error;
} Shape;

/* Of a random request, after `requests` others. */
typedef struct Expected {
    double distinct;
    double novelty;
} Expected;

static Observed observe(const ListedKey *ranked, size_t count)
{
    Observed observed = {.distinct = (double)count};
    for (size_t i = 0; i < count; i++)
        observed.requests += (double)ranked[i].requests;
    observed.sample_count = (size_t)ilogb(observed.requests) + 1;
    for (size_t i = 0, end = 0; i < count; i = end) {
        while (end < count && ranked[end].requests == ranked[i].requests)
            end++;
        const double each = (double)ranked[i].requests;
        for (size_t sample = 0; sample < observed.sample_count; sample++)
            observed.novelty[sample] += (double)(end - i) * each / observed.requests *
                                        pow(1 - ldexp(1, -(int)sample), each - 1);
    }
    return observed;
}

/* Ranks in a band differ by a twentieth at most, and are treated alike. */
static double band_width(double rank, double count)
{
    return fmin(floor(rank / 20) + 1, count + 1 - rank);
}

typedef struct Bands {
    size_t count;
    double keys[1024];
    double share[1024]; /* of each key */
} Bands;

static void make_bands(Bands *bands, double count, double zipf)
{
    double total = 0;
    double rank = 1;
    for (bands->count = 0; rank < count + 1; bands->count++) {
        const double keys = band_width(rank, count);
        bands->keys[bands->count] = keys;
        bands->share[bands->count] = pow(rank + (ceil(keys) - 1) / 2, -zipf);
        total += keys * bands->share[bands->count];
        rank += ceil(keys);
    }
    for (size_t i = 0; i < bands->count; i++)
        bands->share[i] /= total;
}

static Expected expect(const Bands *bands, double requests)
{
    Expected expected = {0};
    for (size_t i = 0; i < bands->count; i++) {
        const double seen = -expm1(-requests * bands->share[i]);
        expected.distinct += bands->keys[i] * seen;
        expected.novelty += bands->keys[i] * bands->share[i] * (1 - seen);
    }
    return expected;
}

/* The count of keys at which as many would have been seen as were. */
static double count_for(const Observed *observed, double zipf)
{
    double low = observed->distinct;
    double high = low * MAX_KEYS_FOR_EACH_SEEN;
    Bands bands;
    while (high > low * 1.0001) {
        const double middle = sqrt(low * high);
        make_bands(&bands, middle, zipf);
        *(expect(&bands, observed->requests).distinct < observed->distinct - 0.5 ? &low : &high) =
            middle;
    }
    return round(low);
}

static Shape shape_with(const Observed *observed, int hundredths)
{
    Shape shape = {.zipf = hundredths / 100.0};
    shape.count = count_for(observed, shape.zipf);
    Bands bands;
    make_bands(&bands, shape.count, shape.zipf);
    for (size_t i = 0; i < observed->sample_count; i++) {
        const double others = ldexp(observed->requests - 1, -(int)i);
        shape.error += pow(expect(&bands, others).novelty - observed->novelty[i], 2);
    }
    shape.error = sqrt(shape.error / (double)observed->sample_count);
    return shape;
}

/* By tenths, and then by hundredths around the best of those. */
static Shape best_shape(const Observed *observed)
{
    Shape best = shape_with(observed, 0);
    for (int step = 10, from = 0, to = MAX_HUNDREDTHS; step > 0; step /= 10) {
        for (int hundredths = from; hundredths <= to; hundredths += step) {
            const Shape shape = shape_with(observed, hundredths);
            best = shape.error < best.error * (1 - 1e-6) ? shape : best;
        }
        from = MAX((int)lround(best.zipf * 100) - step, 0);
        to = from + 2 * step;
    }
    return best;
}

KeysFit fit_keys(const KeyList *keys)
{
    g_autofree ListedKey *ranked = key_list_by_popularity(keys);
    const double requests = (double)keys->requests;
    KeysFit fit = {0};
    double min_cost = INFINITY;
    for (size_t famous = 0;; famous++) {
        const Observed rest = observe(ranked + famous, keys->count - famous);
        const Shape shape = best_shape(&rest);
        const double cost =
            shape.error * rest.requests / requests + MIN_GAIN * sqrt((double)famous);
        if (cost < min_cost) {
            min_cost = cost;
            fit.count = (uint64_t)shape.count;
            fit.is_count_known = shape.count < 0.99 * MAX_KEYS_FOR_EACH_SEEN * rest.distinct &&
                                 rest.distinct < rest.requests;
            fit.zipf = shape.zipf;
            fit.celebrity_count = famous;
        }
        if (famous == FIT_MAX_CELEBRITIES || famous + 1 == keys->count ||
            (double)ranked[famous].requests < fmax(MIN_SHARE * requests, MIN_REQUESTS) ||
            MIN_GAIN * sqrt((double)famous + 1) > min_cost)
            return fit;
        fit.celebrities[famous] = ranked[famous];
    }
}
