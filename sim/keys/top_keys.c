#include "keys/top_keys.h"

#include "keys/popularity.h"

#include <stdlib.h>

typedef struct Candidate {
    uint64_t key;
    double rate;
} Candidate;

typedef struct Ballot {
    const KeySpace *space;
    Memory *memory;
    Popularity *popularities; /* one for each demand that is not listed */
    Candidate *candidates;
    size_t count;
    size_t capacity;
} Ballot;

static double share_of(const Ballot *ballot, size_t demand, uint64_t key)
{
    const KeyList *list = ballot->space->demands[demand].listed;
    if (!list)
        return popularity_key_share(&ballot->popularities[demand], key);
    const ListedKey *listed = key_list_find(list, key);
    return listed ? (double)listed->requests / (double)list->requests : 0;
}

static void propose(Ballot *ballot, uint64_t key)
{
    /* So that a workload whose traffic comes later still has an order among its keys. */
    const double min_rate = 1e-9;
    Candidate candidate = {.key = key};
    for (size_t i = 0; i < ballot->space->demand_count; i++) {
        const Demand *demand = &ballot->space->demands[i];
        const double share = share_of(ballot, i, key);
        candidate.rate +=
            MAX(demand_key_reads(demand, share) + share * demand->writes, share * min_rate);
    }
    ballot->candidates = memory_reserve(ballot->memory, ballot->candidates, &ballot->capacity,
                                        ballot->count, sizeof candidate);
    ballot->candidates[ballot->count++] = candidate;
}

static void propose_own(Ballot *ballot, size_t demand, size_t count)
{
    const KeyList *list = ballot->space->demands[demand].listed;
    const KeysSpec *spec = &ballot->popularities[demand].spec;
    for (size_t i = 0; list && i < list->count; i++)
        propose(ballot, list->keys[i].key);
    for (size_t i = 0; i < spec->celebrities.count; i++)
        propose(ballot, spec->celebrities.list[i].key);
    for (uint64_t rank = 0; rank < MIN(count, spec->count); rank++)
        propose(ballot, popularity_key(&ballot->popularities[demand], rank));
}

static int by_rate(const void *a, const void *b)
{
    const Candidate *first = a;
    const Candidate *second = b;
    if (first->rate != second->rate)
        return first->rate > second->rate ? -1 : 1;
    return (first->key > second->key) - (first->key < second->key);
}

size_t top_keys(const KeySpace *space, Memory *memory, uint64_t seed, uint64_t *keys, size_t count)
{
    Ballot ballot = {.space = space, .memory = memory};
    ballot.popularities = MEMORY_NEW(memory, Popularity, space->demand_count);
    for (size_t i = 0; i < space->demand_count; i++)
        if (!space->demands[i].listed)
            popularity_open(&ballot.popularities[i], memory, space->demands[i].keys, seed);
    for (size_t i = 0; i < space->demand_count; i++)
        propose_own(&ballot, i, count);
    if (ballot.count > 1)
        qsort(ballot.candidates, ballot.count, sizeof(Candidate), by_rate);

    size_t found = 0;
    for (size_t i = 0; i < ballot.count && found < count; i++)
        if (found == 0 || keys[found - 1] != ballot.candidates[i].key)
            keys[found++] = ballot.candidates[i].key;
    for (size_t i = 0; i < space->demand_count; i++)
        popularity_close(&ballot.popularities[i], memory);
    memory_free(memory, ballot.popularities);
    memory_free(memory, ballot.candidates);
    return found;
}
