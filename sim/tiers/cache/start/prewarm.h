/* What the files of a cache's start share.
 *
 * `filled` and `warm` each list candidates from the most deserving down, and these are admitted
 * while their node has room. The policy then meets them in reverse. */
#pragma once

#include "keys/popularity.h"
#include "routing/hot_keys.h"
#include "tiers/cache/cache.h"

typedef struct Candidate {
    float order; /* lowest first; for `warm`, the seconds since its last use */
    uint32_t size;
    uint64_t key;
} Candidate;

typedef struct NodeStart {

    double idlest; /* the order of the last one admitted */
    bool is_full;
} NodeStart;

typedef struct Prewarm {
    Cache *cache;
    Memory *memory;
    const KeySpace *space;
    Popularity *popularities; /* one for each demand */
    double
        *reads_per_share; /* for each demand: a key's reads ÷ its share is never higher than this */
    double total_weight;  /* of the nodes */
    NodeStart *node_starts;
    Random random;
    Candidate *candidates;
    size_t count;
    size_t capacity;

    /* The nodes in hand: all if each key is held once, and otherwise one at a time. */
    NodeRange nodes;
    uint32_t full_nodes;
    uint64_t admitted;
    double considered;
} Prewarm;

/* Per second. Writes that go around the cache are left out. */
typedef struct Rates {
    double reads;
    double writes;
} Rates;

/* A workload's rates at a node. Times a key's share, they bound that key's own. */
Rates prewarm_demand_rates(const Prewarm *prewarm, size_t demand, uint32_t node);

/* What really reaches the node of one key, which has this share of that workload's requests. */
Rates prewarm_demand_key_rates(const Prewarm *prewarm, size_t demand, uint64_t key, double share,
                               uint32_t node);

/* The same from all the workloads. */
Rates prewarm_key_rates(const Prewarm *prewarm, uint64_t key, uint32_t node);

/* How many entries the nodes in hand could hold. */
double prewarm_places(const Prewarm *prewarm);
bool prewarm_has_room(const Prewarm *prewarm);

/* Finds the nodes, among those in hand, of up to PREWARM_BATCH keys, and prefetches their entries.
 */
enum { PREWARM_BATCH = 128 };
void prewarm_place(const Prewarm *prewarm, const uint64_t *keys, uint32_t *nodes, size_t count);

void prewarm_propose(Prewarm *prewarm, Candidate candidate);
void prewarm_sort(Prewarm *prewarm);
/* Takes the candidates as they come. Until the start ends, an entry's expiry holds its order. */
void prewarm_admit(Prewarm *prewarm);

/* filled.c, warm.c: admit entries to the nodes in hand. */
void choose_filled(Prewarm *prewarm);
void choose_warm(Prewarm *prewarm);

/* warm.c: the expiry of an admitted entry at the time `now`, or NO_ENTRY if a write has deleted it.
 */
Time warm_expiry(Prewarm *prewarm, const Entry *entry, Time now);

/* settle.c: how long before the start a rehearsal must begin, or 0 if none is needed. */
Time settling_time(const Prewarm *prewarm);
/* Plays the traffic of that long through the nodes in hand. */
void settle(Prewarm *prewarm, Time length);

/* Further back than this, all times are the same, and arithmetic on them stays in range. */
#define PREWARM_LONGEST_SECONDS 1e9
