/* Draws the keys that a workload asks for. A rank is drawn from a Zipf or uniform distribution, and
 * a permutation (scatter.h) maps Zipf ranks to keys. Celebrities take their shares first. Ranks
 * count from 0, which is the most popular. */
#pragma once

#include "engine/memory.h"
#include "keys/key_space.h"
#include "keys/keys.h"
#include "keys/scatter.h"
#include "keys/zipf.h"

typedef struct Popularity {
    KeysSpec spec;
    Zipf zipf;
    Scatter scatter; /* permutes the initial ranks; ranks that are added later keep their order */
    uint64_t initial_count;
    uint64_t seed;
} Popularity;

/* Workloads that pass the same seed and have the same keys agree on which ones are popular. */
void popularity_open(Popularity *popularity, Memory *memory, const KeysSpec *spec, uint64_t seed);
/* Applies new settings. Keys that were popular stay popular, if they are still in the range. */
void popularity_change(Popularity *popularity, Memory *memory, const KeysSpec *spec);

void popularity_close(Popularity *popularity, Memory *memory);

void popularity_draw_ranks(const Popularity *popularity, Random *random, uint64_t *ranks,
                           size_t count);
/* Draws keys, including celebrities. */
void popularity_draw_keys(const Popularity *popularity, Random *random, uint64_t *keys,
                          size_t count);

uint64_t popularity_key(const Popularity *popularity, uint64_t rank);
/* The share of requests that a rank draws, apart from any that its key has as a celebrity. */
double popularity_rank_share(const Popularity *popularity, uint64_t rank);
/* The whole share of requests for a key, which may be any number. */
double popularity_key_share(const Popularity *popularity, uint64_t key);

/* Finds up to `count` keys for which the most requests are expected at the start of a run. It
 * writes them with the most popular first, and returns how many there are. `seed` must be the one
 * that the workloads pass to popularity_open. */
size_t top_keys(const KeySpace *space, Memory *memory, uint64_t seed, uint64_t *keys, size_t count);
