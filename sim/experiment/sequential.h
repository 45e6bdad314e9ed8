/* Adding replications while a gate is unclear. Each look at the results is another chance to be
 * misled, so the rule is Haybittle and Peto's: stop early only on far stronger evidence than the
 * verdict needs. The verdict itself is then the usual one for the count that was reached, and its
 * chance of being wrong stays very near that of a single look. */
#pragma once

#include "experiment/stats/variant_stats.h"
#include "experiment/thread_pool.h"

/* Whether more replications could still change a gate's verdict. It calls variant_stats_conclude.
 */
bool sequential_has_open_gate(VariantStats *stats);

/* The same for the variant's verdict, which one gate that fails settles. */
bool sequential_has_open_verdict(VariantStats *stats);

/* The count for the next look. */
static inline size_t sequential_next_count(size_t count, size_t max)
{
    return MIN(2 * count, max);
}

/* Simulates until the harvest has this many replications. The pool must hold no other jobs. */
bool sequential_replicate(ThreadPool *pool, VariantStats *stats, size_t count, GError **error);
