/* Which keys a workload asks for, and how often. Ranks count from 0, the most popular. */
#pragma once

#include "keys/keys.h"
#include "keys/scatter.h"
#include "keys/zipf.h"

typedef struct Popularity {
    KeysSpec spec;
    Zipf zipf;
    Scatter scatter; /* of the first ranks; any that a change has added keep their order */
    uint64_t first_count;
    uint64_t seed;
} Popularity;

/* Workloads that pass the same seed and have the same keys agree on which ones are popular. */
void popularity_open(Popularity *popularity, Memory *memory, const KeysSpec *spec, uint64_t seed);
/* Takes new settings. The keys that were popular stay so, as far as they are still in the range. */
void popularity_change(Popularity *popularity, Memory *memory, const KeysSpec *spec);

void popularity_close(Popularity *popularity, Memory *memory);

void popularity_draw_ranks(const Popularity *popularity, Random *random, uint64_t *ranks,
                           size_t count);
/* Celebrities included. */
void popularity_draw_keys(const Popularity *popularity, Random *random, uint64_t *keys,
                          size_t count);

uint64_t popularity_key(const Popularity *popularity, uint64_t rank);
/* The share of requests that a rank draws, apart from any that its key has as a celebrity. */
double popularity_rank_share(const Popularity *popularity, uint64_t rank);
/* The whole share of requests for a key, which may be any number. */
double popularity_key_share(const Popularity *popularity, uint64_t key);
