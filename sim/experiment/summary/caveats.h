/* Notes that keep a correct number from being misread. */
#pragma once

#include "experiment/stats/variant_stats.h"

/* Adds to the harvest's notes, for the variant's gates and the metrics that its table shows. */
void caveats_add(VariantStats *stats, const VariantRecord *record);
