#include "keys/popularity.h"

#include <string.h>

static bool is_skewed(const Popularity *popularity)
{
    return popularity->spec.zipf > 0;
}

void popularity_open(Popularity *popularity, Memory *memory, const KeysSpec *spec, uint64_t seed)
{
    *popularity = (Popularity){.first_count = spec->count, .seed = seed};
    popularity_change(popularity, memory, spec);
}

void popularity_change(Popularity *popularity, Memory *memory, const KeysSpec *spec)
{
    popularity_close(popularity, memory);
    popularity->spec = *spec;
    popularity->zipf = (Zipf){0};
    popularity->scatter = scatter_make(popularity->first_count, popularity->seed);
    if (spec->count < popularity->first_count)
        popularity->scatter = scatter_shrink(&popularity->scatter, spec->count, popularity->seed);
    if (is_skewed(popularity))
        zipf_open(&popularity->zipf, memory, spec->count, spec->zipf);
}

static uint64_t offset_of(const Popularity *popularity, uint64_t rank)
{
    const bool is_scattered = is_skewed(popularity) && rank < popularity->scatter.count;
    return is_scattered ? scatter_apply(&popularity->scatter, rank) : rank;
}

void popularity_close(Popularity *popularity, Memory *memory)
{
    zipf_close(&popularity->zipf, memory);
}

void popularity_draw_ranks(const Popularity *popularity, Random *random, uint64_t *ranks,
                           size_t count)
{
    if (is_skewed(popularity)) {
        zipf_draw(&popularity->zipf, random, ranks, count);
        return;
    }
    const uint64_t keys = popularity->spec.count;
    if (keys == 1) {
        memset(ranks, 0, count * sizeof *ranks);
        return;
    }
    Random stream = *random;
    for (size_t i = 0; i < count; i++)
        ranks[i] = random_below(&stream, keys);
    *random = stream;
}

static uint64_t celebrity_or(const Celebrities *celebrities, double draw, uint64_t usual)
{
    for (size_t i = 0; draw < celebrities->share && i < celebrities->count; i++) {
        draw -= celebrities->list[i].share;
        if (draw < 0)
            return celebrities->list[i].key;
    }
    return usual;
}

void popularity_draw_keys(const Popularity *popularity, Random *random, uint64_t *keys,
                          size_t count)
{
    const KeysSpec spec = popularity->spec;
    popularity_draw_ranks(popularity, random, keys, count);
    if (spec.count > popularity->scatter.count)
        for (size_t i = 0; i < count; i++)
            keys[i] = offset_of(popularity, keys[i]);
    else if (is_skewed(popularity))
        scatter_apply_all(&popularity->scatter, keys, count);
    for (size_t i = 0; spec.first > 0 && i < count; i++)
        keys[i] += spec.first;
    for (size_t i = 0; spec.celebrities.count > 0 && i < count; i++)
        keys[i] = celebrity_or(&spec.celebrities, random_uniform(random), keys[i]);
}

uint64_t popularity_key(const Popularity *popularity, uint64_t rank)
{
    const KeysSpec *spec = &popularity->spec;
    if (spec->order == ORDER_MONOTONIC)
        return spec->first + spec->count - 1 - rank;
    return spec->first + offset_of(popularity, rank);
}

double popularity_rank_share(const Popularity *popularity, uint64_t rank)
{
    const KeysSpec *spec = &popularity->spec;
    return (1 - spec->celebrities.share) *
           (is_skewed(popularity) ? zipf_share(&popularity->zipf, rank) : 1 / (double)spec->count);
}

static uint64_t rank_of(const Popularity *popularity, uint64_t offset)
{
    if (popularity->spec.order == ORDER_MONOTONIC)
        return popularity->spec.count - 1 - offset;
    const bool is_scattered = is_skewed(popularity) && offset < popularity->scatter.count;
    return is_scattered ? scatter_invert(&popularity->scatter, offset) : offset;
}

double popularity_key_share(const Popularity *popularity, uint64_t key)
{
    const KeysSpec *spec = &popularity->spec;
    double share = 0;
    if (key - spec->first < spec->count)
        share = popularity_rank_share(popularity, rank_of(popularity, key - spec->first));
    for (size_t i = 0; i < spec->celebrities.count; i++)
        if (spec->celebrities.list[i].key == key)
            share += spec->celebrities.list[i].share;
    return share;
}
