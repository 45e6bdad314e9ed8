/* Which metrics the table shows. */
#pragma once

#include "results/records.h"
#include "scenario/variant.h"

/* Those of the gates, and then those of `show`, or else those that suit the scenario. A latency
 * always brings its owner's success with it. */
const RowRecord *headlines_choose(Arena *arena, const Variant *variant, size_t *count);
