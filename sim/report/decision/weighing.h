/* What variants gain and cost against each other. Sentences live in the comparison's arena. */
#pragma once

#include "report/comparison.h"
#include "report/decision/objective.h"

/* A metric in which more is plainly better, or plainly worse. */
typedef struct WeighedMetric {
    const char *description;
    Row row;
    bool is_more_better;
    bool is_gated;
    const Objective *objective;       /* NULL for a gate's metric that is none */
    const ComponentRecord *component; /* that the objective is measured for */
} WeighedMetric;

/* An array of WeighedMetric: the gates' metrics, and then each objective of each component. Where
 * the table has an objective for a phase, that comes before the one for the whole run. */
GArray *weighing_measures(const VariantComparison *comparison);

const char *weigh_against(const GArray *measures, const Column *column, const Column *reference,
                          bool is_brief);

/* Where some of `candidates`, two Columns or more, lead the others. NULL if none does. */
const char *weigh_candidates(const VariantComparison *comparison, const GArray *measures,
                             const GPtrArray *candidates);
