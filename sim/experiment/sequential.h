/* Group sequential testing with the Haybittle-Peto boundary: replications are added in stages while
 * a gate is unclear.
 *
 * Each interim analysis is another chance of a wrong verdict, so it stops early only on far
 * stronger evidence than the verdict needs. The verdict is then the usual one for the count that
 * was reached, and its error rate stays very close to that of a single analysis. */
#pragma once

#include "experiment/stats/variant_stats.h"
#include "experiment/thread_pool.h"

/* Whether more replications could still change a gate's verdict. It calls variant_stats_conclude.
 */
bool sequential_has_open_gate(VariantStats *stats);

/* The same for the variant's verdict, which one gate that fails settles. */
bool sequential_has_open_verdict(VariantStats *stats);

/* The number of replications at the next interim analysis. */
static inline size_t sequential_next_count(size_t count, size_t max)
{
    return MIN(2 * count, max);
}

/* Simulates until `stats` has `count` replications. The pool must hold no other jobs. */
bool sequential_replicate(ThreadPool *pool, VariantStats *stats, size_t count, GError **error);
