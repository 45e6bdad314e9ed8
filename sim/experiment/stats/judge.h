/* Verdicts. A pass means that the evidence shows that the design keeps the limit. */
#pragma once

#include "experiment/stats/variant_stats.h"

/* What a gate's verdict rests on. */
typedef enum Ground {
    GROUND_INTERVAL,      /* of a mean, a share or a percentile */
    GROUND_EXTREME,       /* tolerance bounds for a single run, and how many runs break the limit */
    GROUND_NO_EXCEPTION,  /* the worst replication */
    GROUND_BACKLOG,       /* a backlog is still growing */
    GROUND_OVERLOAD,      /* a replication reached `limits.memory` */
    GROUND_TOO_LITTLE,    /* there was too little to check */
    GROUND_MISSING_VALUE, /* in some replications, or in all */
} Ground;

typedef struct Judgement {
    GateRecord record;
    Ground ground;
    size_t breaches; /* for an extreme: the replications that break the limit */
} Judgement;

/* After variant_stats_conclude. `tail` is the chance that an interval misses on each side. */
Judgement judge_gate(const VariantStats *stats, size_t gate, double tail);

/* One for each of the variant's gates, at 95%, living as long as the harvest. */
const GateRecord *judge_gates(const VariantStats *stats);

/* VERDICT_NONE without gates, unless it is overloaded. */
Verdict judge_variant(const VariantStats *stats, const GateRecord *gates);
