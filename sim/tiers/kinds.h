/* The registry of tier kinds, and the reading of a tier, whose settings depend on its kind. */
#pragma once

#include "tiers/tier.h"

extern const TierKind *const TIER_KINDS[]; /* ended by NULL */

/* Every setting that a tier of one kind takes. `list` points into the struct itself. */
typedef struct TierTables {
    Setting head[3];
    SettingTable list[5];
} TierTables;

void tier_tables(TierTables *tables, const TierKind *kind);

/* The kind that a tier's map names, or NULL. */
const TierKind *tier_kind_named(const Value *map);

/* Fills `spec` from `map`, all but what is worked out from the rest of the scenario. */
bool tier_spec_read(Reader *reader, const Value *map, TierSpec *spec);
