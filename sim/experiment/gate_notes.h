/* Notes that say what a gate's verdict rests on, where the table cannot show it. */
#pragma once

#include "experiment/harvest.h"

/* Adds to the harvest's notes, after harvest_conclude. `record` has the verdicts. */
void gate_notes_add(Harvest *harvest, const VariantRecord *record);

/* For a check that has had fewer trials than its metric's `evidence` asks for. */
void gate_notes_too_little(Harvest *harvest, const CatalogEntry *entry);
