/* Writes the notes below the table of results, which keep a correct number or verdict from being
 * misread. The functions add to `stats->notes`, and variant_stats_conclude must have been called.
 */
#pragma once

#include "experiment/stats/variant_stats.h"

/* Adds the notes on the metrics that the table shows, and then calls gate_notes_add. */
void caveats_add(VariantStats *stats, const VariantRecord *record);

/* Adds the notes on the gates, whose verdicts are in `record`. */
void gate_notes_add(VariantStats *stats, const VariantRecord *record);

/* Adds the note for a check that has had fewer trials than its metric's `evidence` asks for. */
void gate_notes_too_few_trials(VariantStats *stats, const CatalogEntry *entry);
