/* Gives a verdict on each gate, and on a variant. A gate passes only if the evidence shows that its
 * limit holds: for most metrics, the whole confidence interval must be on the right side of it. */
#pragma once

#include "experiment/stats/variant_stats.h"

/* What a gate's verdict rests on. */
typedef enum VerdictBasis {
    BASIS_INTERVAL,       /* of a mean, a share or a percentile */
    BASIS_EXTREME,        /* tolerance bounds for a single run, and how many runs break the limit */
    BASIS_NO_EXCEPTION,   /* the worst replication */
    BASIS_BACKLOG,        /* a backlog is still growing */
    BASIS_OVERLOAD,       /* a replication reached `limits.memory` */
    BASIS_TOO_FEW_TRIALS, /* there was too little to check */
    BASIS_MISSING_VALUE,  /* in some replications, or in all */
} VerdictBasis;

typedef struct Judgement {
    GateRecord record;
    VerdictBasis basis;
    size_t breaches; /* for an extreme: the replications that break the limit */
} Judgement;

/* Call variant_stats_conclude first. `tail` is the chance that an interval misses on each side. */
Judgement judge_gate(const VariantStats *stats, size_t gate, double tail);

/* Returns a record for each of the variant's gates, judged at 95% confidence. They last as long as
 * `stats`. */
const GateRecord *judge_gates(const VariantStats *stats);

/* VERDICT_NONE without gates, unless it is overloaded. */
Verdict judge_variant(const VariantStats *stats, const GateRecord *gates);
