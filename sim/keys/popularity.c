#include "keys/popularity.h"

#include <stdlib.h>
#include <string.h>

static bool is_skewed(const Popularity *popularity)
{
    return popularity->spec.zipf > 0;
}

void popularity_open(Popularity *popularity, Memory *memory, const KeysSpec *spec, uint64_t seed)
{
    *popularity = (Popularity){.initial_count = spec->count, .seed = seed};
    popularity_change(popularity, memory, spec);
}

void popularity_change(Popularity *popularity, Memory *memory, const KeysSpec *spec)
{
    popularity_close(popularity, memory);
    popularity->spec = *spec;
    popularity->zipf = (Zipf){0};
    popularity->scatter = scatter_make(popularity->initial_count, popularity->seed);
    if (spec->count < popularity->initial_count)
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

typedef struct KeyRate {
    uint64_t key;
    double rate;
} KeyRate;

typedef struct KeyRanking {
    const KeySpace *space;
    Memory *memory;
    Popularity *popularities; /* one for each demand that is not listed */
    KeyRate *candidates;
    size_t count;
    size_t capacity;
} KeyRanking;

static double share_of(const KeyRanking *ranking, size_t demand, uint64_t key)
{
    const KeyList *list = ranking->space->demands[demand].listed;
    if (!list)
        return popularity_key_share(&ranking->popularities[demand], key);
    const ListedKey *listed = key_list_find(list, key);
    return listed ? (double)listed->requests / (double)list->requests : 0;
}

static void add_candidate(KeyRanking *ranking, uint64_t key)
{
    /* This ranks the keys of a workload whose rate is still 0 at the start. */
    const double min_rate = 1e-9;
    KeyRate candidate = {.key = key};
    for (size_t i = 0; i < ranking->space->demand_count; i++) {
        const Demand *demand = &ranking->space->demands[i];
        const double share = share_of(ranking, i, key);
        candidate.rate +=
            MAX(demand_key_reads(demand, share) + share * demand->writes, share * min_rate);
    }
    ranking->candidates = memory_reserve(ranking->memory, ranking->candidates, &ranking->capacity,
                                         ranking->count, sizeof candidate);
    ranking->candidates[ranking->count++] = candidate;
}

static void add_candidates_of(KeyRanking *ranking, size_t demand, size_t count)
{
    const KeyList *list = ranking->space->demands[demand].listed;
    const KeysSpec *spec = &ranking->popularities[demand].spec;
    for (size_t i = 0; list && i < list->count; i++)
        add_candidate(ranking, list->keys[i].key);
    for (size_t i = 0; i < spec->celebrities.count; i++)
        add_candidate(ranking, spec->celebrities.list[i].key);
    for (uint64_t rank = 0; rank < MIN(count, spec->count); rank++)
        add_candidate(ranking, popularity_key(&ranking->popularities[demand], rank));
}

static int by_rate(const void *a, const void *b)
{
    const KeyRate *first = a;
    const KeyRate *second = b;
    if (first->rate != second->rate)
        return first->rate > second->rate ? -1 : 1;
    return (first->key > second->key) - (first->key < second->key);
}

size_t top_keys(const KeySpace *space, Memory *memory, uint64_t seed, uint64_t *keys, size_t count)
{
    KeyRanking ranking = {.space = space, .memory = memory};
    ranking.popularities = MEMORY_NEW(memory, Popularity, space->demand_count);
    for (size_t i = 0; i < space->demand_count; i++)
        if (!space->demands[i].listed)
            popularity_open(&ranking.popularities[i], memory, space->demands[i].keys, seed);
    for (size_t i = 0; i < space->demand_count; i++)
        add_candidates_of(&ranking, i, count);
    if (ranking.count > 1)
        qsort(ranking.candidates, ranking.count, sizeof(KeyRate), by_rate);

    size_t found = 0;
    for (size_t i = 0; i < ranking.count && found < count; i++)
        if (found == 0 || keys[found - 1] != ranking.candidates[i].key)
            keys[found++] = ranking.candidates[i].key;
    for (size_t i = 0; i < space->demand_count; i++)
        popularity_close(&ranking.popularities[i], memory);
    memory_free(memory, ranking.popularities);
    memory_free(memory, ranking.candidates);
    return found;
}
