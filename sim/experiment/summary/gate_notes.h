/* Notes that say what a gate's verdict rests on, where the table cannot show it. */
#pragma once

#include "experiment/stats/variant_stats.h"

/* Adds to the harvest's notes, after variant_stats_conclude. `record` has the verdicts. */
void gate_notes_add(VariantStats *stats, const VariantRecord *record);

/* For a check that has had fewer trials than its metric's `evidence` asks for. */
void gate_notes_too_few_trials(VariantStats *stats, const CatalogEntry *entry);
