/* Keys that move to their new owners at a steady rate, after a join or leave. */
#pragma once

#include "cluster/tier.h"

typedef struct Migration Migration;

enum MigrationSum { SUM_MIGRATED_KEYS, SUM_MIGRATING_SECONDS };

Migration *migration_open(Tier *tier, double rate);

/* The tier has a new placement. Its keys move once those of earlier changes have. */
void migration_follow(Migration *migration);

/* Adds the time that it has been running to the tier's tally. Call before each cut. */
void migration_count_time(Migration *migration, const Cut *cut);

/* Whether some keys had not reached their new node when the arrivals ended. */
bool migration_outlasted_run(const Migration *migration);

/* Whether some keys have yet to leave their old node. */
bool migration_is_under_way(const Migration *migration);

/* Where a key is, while a migration is under way. */
uint32_t migration_holder(const Migration *migration, uint64_t key);

/* Whether a visit only carries a key's value from one node to another. */
bool migration_owns(const Migration *migration, const Visit *visit);
