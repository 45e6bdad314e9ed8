#include "keys/zipf.h"

#include "base/checks.h"

#include <math.h>

/* A band's width is its first rank divided by BAND_FRACTION, and at least one rank. */
enum { BAND_FRACTION = 64, ACCEPT_BITS = 20 };

struct ZipfBand {
    uint64_t first;
    uint64_t width;
    uint64_t squeeze_threshold; /* a draw below this is accepted without the exact test */
};

struct ZipfColumn {
    uint64_t keep_below;
    const ZipfBand *bands[2]; /* its alias, and its own */
};

static double weight_of(double exponent, double rank)
{
    return pow(rank + 1, -exponent);
}

static uint64_t band_width(uint64_t first, uint64_t count)
{
    const uint64_t width = CLAMP(first / BAND_FRACTION, 1, UINT64_C(1) << 40);
    return MIN(width, count - first);
}

/* By Simpson's rule, which over so narrow a band is off by less than one part in a million. */
static double band_weight(double exponent, uint64_t first, uint64_t width)
{
    const double middle = (double)first + (double)(width - 1) / 2;
    const double node_offset = sqrt(((double)width * (double)width - 1) / 4);
    return (double)width / 6 *
           (weight_of(exponent, middle - node_offset) + 4 * weight_of(exponent, middle) +
            weight_of(exponent, middle + node_offset));
}

/* Walker's alias method: tops up each light column from a heavy one. `heights` average 1. */
static void build_columns(Zipf *zipf, Memory *memory, double *heights)
{
    const size_t count = zipf->band_count;
    size_t *pending = MEMORY_NEW(memory, size_t, count);
    size_t light_end = 0;
    size_t heavy_start = count;
    for (size_t i = 0; i < count; i++) {
        zipf->columns[i] = (ZipfColumn){UINT64_MAX, {&zipf->bands[i], &zipf->bands[i]}};
        pending[heights[i] < 1 ? light_end++ : --heavy_start] = i;
    }
    while (light_end > 0 && heavy_start < count) {
        const size_t light = pending[--light_end];
        const size_t heavy = pending[heavy_start];
        zipf->columns[light].keep_below = (uint64_t)(fmax(heights[light], 0) * 0x1p64);
        zipf->columns[light].bands[0] = &zipf->bands[heavy];
        heights[heavy] -= 1 - heights[light];
        if (heights[heavy] < 1)
            pending[light_end++] = pending[heavy_start++];
    }
    memory_free(memory, pending);
}

void zipf_open(Zipf *zipf, Memory *memory, uint64_t count, double exponent)
{
    assert(count > 0 && exponent >= 0);
    *zipf = (Zipf){.exponent = exponent};
    for (uint64_t first = 0; first < count; first += band_width(first, count))
        zipf->band_count++;
    zipf->bands = MEMORY_NEW(memory, ZipfBand, zipf->band_count);
    zipf->columns = MEMORY_NEW(memory, ZipfColumn, zipf->band_count);

    double *heights = MEMORY_NEW(memory, double, zipf->band_count);
    double total_height = 0;
    uint64_t first = 0;
    for (size_t i = 0; i < zipf->band_count; i++) {
        const uint64_t width = band_width(first, count);
        const double lightest = pow((double)(first + 1) / (double)(first + width), exponent);
        const uint64_t squeeze = (uint64_t)(lightest * ((1 << ACCEPT_BITS) - 1));
        zipf->bands[i] = (ZipfBand){first, width, squeeze << (64 - ACCEPT_BITS)};
        total_height += heights[i] = (double)width * weight_of(exponent, (double)first);
        zipf->total_weight += band_weight(exponent, first, width);
        first += width;
    }
    for (size_t i = 0; i < zipf->band_count; i++)
        heights[i] *= (double)zipf->band_count / total_height;
    build_columns(zipf, memory, heights);
    memory_free(memory, heights);
}

void zipf_close(Zipf *zipf, Memory *memory)
{
    memory_free(memory, zipf->bands);
    memory_free(memory, zipf->columns);
    *zipf = (Zipf){0};
}

__attribute__((noinline, cold)) static bool accepts(double exponent, const ZipfBand *band,
                                                    uint64_t rank, uint64_t bits)
{
    return bits_to_uniform(bits) < pow((double)(band->first + 1) / (double)(rank + 1), exponent);
}

static inline uint64_t draw_rank(const Zipf *zipf, Random *random)
{
    for (;;) {
        /* The high half of each 128-bit product makes the choice, and the low half is reused as
         * further random bits. */
        const uint64_t pick = random_bits(random);
        const ZipfColumn *column = &zipf->columns[scale_bits(pick, zipf->band_count)];
        const ZipfBand *band = column->bands[pick * zipf->band_count < column->keep_below];

        const uint64_t within = random_bits(random);
        const uint64_t rank = band->first + scale_bits(within, band->width);
        const uint64_t left_over = within * band->width;
        if (left_over < band->squeeze_threshold || accepts(zipf->exponent, band, rank, left_over))
            return rank;
    }
}

void zipf_draw(const Zipf *zipf, Random *random, uint64_t *ranks, size_t count)
{
    assert_costly(zipf->band_count > 0);
    /* Copies, which the compiler can keep in registers while `ranks` is written. */
    const Zipf table = *zipf;
    Random stream = *random;
    for (size_t i = 0; i < count; i++)
        ranks[i] = draw_rank(&table, &stream);
    *random = stream;
}

double zipf_share(const Zipf *zipf, uint64_t rank)
{
    return weight_of(zipf->exponent, (double)rank) / zipf->total_weight;
}
