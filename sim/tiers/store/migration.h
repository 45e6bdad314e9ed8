/* Rebalancing a store: after a join or leave, keys move to their new owners at a steady rate. */
#pragma once

#include "tiers/tier.h"

typedef struct Migration Migration;

enum StoreSum { SUM_MIGRATED_KEYS, SUM_STORED_WRITES };

typedef struct MigrationTime {
    double seconds;     /* NaN if there was none */
    bool is_unfinished; /* when the arrivals ended */
} MigrationTime;

Migration *migration_open(Tier *tier, double rate);

/* The tier has a new placement. Its keys move once those of earlier changes have. */
void migration_follow(Migration *migration);

/* The longest migration that ran within a span. A change that comes before the keys of the previous
 * one have moved lengthens the same migration. */
MigrationTime migration_longest(const Migration *migration, size_t scope);

/* Whether some keys have yet to leave their old node. */
bool migration_is_under_way(const Migration *migration);

/* Where a key is, while a migration is under way. */
uint32_t migration_holder(const Migration *migration, uint64_t key);

/* Whether a visit only carries a key's value from one node to another. */
bool migration_owns(const Migration *migration, const Visit *visit);
