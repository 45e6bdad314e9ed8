/* A log-log regression on the sorted counts would be biased, because sorting turns noise into slope
 * and the rarest keys are never seen. This instead makes a least-squares fit to what matters for a
 * cache: the chance that a request is for a new key, after a random half of the requests, a quarter
 * of them, and so on. */
#include "trace/fit/keys.h"

#include "base/checks.h"
#include "theory/roots.h"

#include <glib.h>
#include <math.h>

enum { MAX_SAMPLES = 64, MAX_HUNDREDTHS = 400, MAX_KEYS_FOR_EACH_SEEN = 1000 };

/* A key is named as a celebrity only if it has this share and number of the requests, and reduces
 * the fit's error by enough. */
static const double MIN_SHARE = 0.005;
static const double MIN_REQUESTS = 20;
static const double MIN_GAIN = 0.003;

typedef struct ObservedKeys {
    double requests;
    double distinct;
    size_t sample_count;
    double new_key_chance[MAX_SAMPLES]; /* in a sample of 1 in 2^i requests */
} ObservedKeys;

typedef struct ZipfFit {
    double count;
    double zipf;
    double error;
} ZipfFit;

/* The expected distinct keys in some number of requests, and the chance that the next key is
 * new. */
typedef struct ExpectedKeys {
    double distinct;
    double new_key_chance;
} ExpectedKeys;

static ObservedKeys observe(const ListedKey *ranked, size_t count)
{
    ObservedKeys observed = {.distinct = (double)count};
    for (size_t i = 0; i < count; i++)
        observed.requests += (double)ranked[i].requests;
    observed.sample_count = (size_t)ilogb(observed.requests) + 1;
    for (size_t i = 0, end = 0; i < count; i = end) {
        while (end < count && ranked[end].requests == ranked[i].requests)
            end++;
        const double each = (double)ranked[i].requests;
        for (size_t sample = 0; sample < observed.sample_count; sample++)
            observed.new_key_chance[sample] += (double)(end - i) * each / observed.requests *
                                               pow(1 - ldexp(1, -(int)sample), each - 1);
    }
    return observed;
}

/* Ranks in a band differ by a twentieth at most, and are treated alike. */
static double band_width(double rank, double count)
{
    return fmin(floor(rank / 20) + 1, count + 1 - rank);
}

typedef struct RankBands {
    size_t count;
    double keys[1024];
    double share[1024]; /* of each key */
} RankBands;

static void make_bands(RankBands *bands, double count, double zipf)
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

static ExpectedKeys expect(const RankBands *bands, double requests)
{
    ExpectedKeys expected = {0};
    for (size_t i = 0; i < bands->count; i++) {
        const double seen = -expm1(-requests * bands->share[i]);
        expected.distinct += bands->keys[i] * seen;
        expected.new_key_chance += bands->keys[i] * bands->share[i] * (1 - seen);
    }
    return expected;
}

typedef struct KeyCountProblem {
    const ObservedKeys *observed;
    double zipf;
} KeyCountProblem;

/* `log_ratio` is the logarithm of the number of keys for each one that was seen. */
static bool has_too_few_keys(double log_ratio, const void *context)
{
    const KeyCountProblem *problem = context;
    const ObservedKeys *observed = problem->observed;
    RankBands bands;
    make_bands(&bands, observed->distinct * exp(log_ratio), problem->zipf);
    return expect(&bands, observed->requests).distinct < observed->distinct - 0.5;
}

/* Returns the number of keys for which the expected number of distinct keys is the observed one. */
static double count_for(const ObservedKeys *observed, double zipf)
{
    enum { STEPS = 17 }; /* enough for one part in 10,000 */
    const Bracket log_ratio = bisect_bracket(has_too_few_keys, &(KeyCountProblem){observed, zipf},
                                             (Bracket){0, log(MAX_KEYS_FOR_EACH_SEEN)}, STEPS);
    return round(observed->distinct * exp(log_ratio.low));
}

static ZipfFit fit_with_exponent(const ObservedKeys *observed, int hundredths)
{
    ZipfFit model = {.zipf = hundredths / 100.0};
    model.count = count_for(observed, model.zipf);
    RankBands bands;
    make_bands(&bands, model.count, model.zipf);
    for (size_t i = 0; i < observed->sample_count; i++) {
        const double others = ldexp(observed->requests - 1, -(int)i);
        model.error += pow(expect(&bands, others).new_key_chance - observed->new_key_chance[i], 2);
    }
    model.error = sqrt(model.error / (double)observed->sample_count);
    return model;
}

/* A grid search over the exponent: by tenths, and then by hundredths around the best of those. */
static ZipfFit best_zipf_fit(const ObservedKeys *observed)
{
    ZipfFit best = fit_with_exponent(observed, 0);
    for (int step = 10, from = 0, to = MAX_HUNDREDTHS; step > 0; step /= 10) {
        for (int hundredths = from; hundredths <= to; hundredths += step) {
            const ZipfFit model = fit_with_exponent(observed, hundredths);
            best = model.error < best.error * (1 - 1e-6) ? model : best;
        }
        from = MAX((int)lround(best.zipf * 100) - step, 0);
        to = from + 2 * step;
    }
    return best;
}

KeysFit fit_keys(const KeyList *keys)
{
    assert(keys->count > 0);
    g_autofree ListedKey *ranked = key_list_by_popularity(keys);
    const double requests = (double)keys->requests;
    KeysFit fit = {0};
    double min_cost = INFINITY;
    for (size_t celebrity_count = 0;; celebrity_count++) {
        const ObservedKeys rest = observe(ranked + celebrity_count, keys->count - celebrity_count);
        const ZipfFit model = best_zipf_fit(&rest);
        const double cost =
            model.error * rest.requests / requests + MIN_GAIN * sqrt((double)celebrity_count);
        if (cost < min_cost) {
            min_cost = cost;
            fit.count = (uint64_t)model.count;
            fit.is_count_known = model.count < 0.99 * MAX_KEYS_FOR_EACH_SEEN * rest.distinct &&
                                 rest.distinct < rest.requests;
            fit.zipf = model.zipf;
            fit.celebrity_count = celebrity_count;
        }
        if (celebrity_count == FIT_MAX_CELEBRITIES || celebrity_count + 1 == keys->count ||
            (double)ranked[celebrity_count].requests < fmax(MIN_SHARE * requests, MIN_REQUESTS) ||
            MIN_GAIN * sqrt((double)celebrity_count + 1) > min_cost)
            return fit;
        fit.celebrities[celebrity_count] = ranked[celebrity_count];
    }
}
