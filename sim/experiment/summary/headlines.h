/* Chooses the metrics that the table of results shows. */
#pragma once

#include "results/records.h"
#include "scenario/variant.h"

/* Returns the gates' metrics, followed by those in `show` or else by defaults that suit the
 * scenario. A latency is always followed by the same component's success, because failed requests
 * can make it look good. */
const RowRecord *headlines_choose(Arena *arena, const Variant *variant, size_t *count);
