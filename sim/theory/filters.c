#include "theory/filters.h"

#include <math.h>

double bloom_false_positives(double bits_per_item, unsigned hashes)
{
    return pow(-expm1(-(double)hashes / bits_per_item), hashes);
}

unsigned bloom_best_hashes(double bits_per_item)
{
    const unsigned below = (unsigned)fmax(bits_per_item * M_LN2, 1);
    return below + (bloom_false_positives(bits_per_item, below + 1) <
                    bloom_false_positives(bits_per_item, below));
}

static double bloom_bits_with_hashes(double false_positives, unsigned hashes)
{
    return -(double)hashes / log1p(-pow(false_positives, 1.0 / hashes));
}

double bloom_bits_per_item(double false_positives)
{
    const unsigned below = (unsigned)fmax(-log2(false_positives), 1);
    return fmin(bloom_bits_with_hashes(false_positives, below),
                bloom_bits_with_hashes(false_positives, below + 1));
}

/* A lookup compares the fingerprints in two buckets. Zero marks an empty slot, so there are 2^bits
 * - 1 different fingerprints. */
double cuckoo_false_positives(unsigned fingerprint_bits, double load)
{
    return -expm1(-2 * CUCKOO_BUCKET_SLOTS * load / (exp2(fingerprint_bits) - 1));
}

unsigned cuckoo_fingerprint_bits(double false_positives)
{
    unsigned bits = 1;
    while (cuckoo_false_positives(bits, CUCKOO_LOAD) > false_positives)
        bits++;
    return bits;
}

double cuckoo_bits_per_item(double false_positives)
{
    return cuckoo_fingerprint_bits(false_positives) / CUCKOO_LOAD;
}
