/* What clients have been told about their writes, against which their reads are judged. */
#pragma once

#include "engine/time.h"
#include "measure/versions.h"

typedef struct Staleness {
    Versions acknowledged; /* with ages, its records also say when */
    bool has_ages;
    /* For each recent version, when a later one of its key was first acknowledged. Until then,
     * the complement of the number of its key's version before. A ring once it is full. */
    int64_t *fates;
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

/* What the ages take, apart from a record for each key. */
double staleness_expected_memory(double writes);
