/* Tracks the writes that have been acknowledged to clients, in order to tell whether a read is
 * stale and by how long. */
#pragma once

#include "engine/time.h"
#include "measure/versions.h"

typedef struct Staleness {
    Versions acknowledged; /* with ages, its records also say when */
    bool has_ages;
    /* For each recent version, the time at which a later version of its key was first acknowledged.
     * Until then it is negative: the bitwise complement of the number of the key's previous
     * version. The array is used as a ring once it is full. */
    int64_t *superseded_at;
    size_t capacity;
    uint64_t newest;
} Staleness;

void staleness_open(Staleness *staleness, Memory *memory, bool has_ages);

/* Call for each new version in turn, if there are ages. */
void staleness_issue(Staleness *staleness, uint64_t key, Version version);
void staleness_acknowledge(Staleness *staleness, uint64_t key, Version version, Time now);

typedef struct StaleAge {
    double seconds; /* NaN without ages */
    bool at_least;  /* the version is from too long ago to be remembered */
} StaleAge;

/* When a later version than this was first acknowledged. One must have been, and there must be
 * ages. */
Time staleness_superseded_at(const Staleness *staleness, uint64_t key, Version version);

/* For a stale read: how long before it began the first write that it missed was acknowledged. */
StaleAge staleness_age(const Staleness *staleness, uint64_t key, Version version, Time began);

/* The bytes that ages need, apart from a record for each key. */
double staleness_expected_memory(double writes);
