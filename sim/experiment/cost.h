/* What a run would take, worked out before any of it. */
#pragma once

#include "base/error.h"
#include "scenario/scenario.h"

typedef struct Cost {
    double requests;
    double heartbeats;            /* each about as much work as a request */
    double setup_steps;           /* likewise */
    double replications;          /* that it starts with */
    double required_replications; /* the same, with the least for each `auto` */
    double memory;                /* of the largest replication */
    double model_memory;          /* for the models that are kept throughout */
    double variant_stats_memory;  /* for the figures of the largest variant */
} Cost;

void cost_add(Cost *cost, const Variant *variant, double times);

/* The most that the process is expected to need while it runs one replication at a time. Each
 * further job needs `memory` more. */
double cost_process_memory(Cost cost);

/* At once, by taking every point of a sweep to cost what its first does. */
Cost cost_from_first_points(const Scenario *scenario);

/* Reads every point, and so finds any fault in a sweep. Unless `is_forced`, one that is plainly
 * past the limit gets only the quick figure. */
bool cost_of_all_points(const Scenario *scenario, bool is_forced, Cost *cost, GError **error);

/* Fails for what cannot fit in this machine and, unless `is_forced`, for a run so large that it is
 * more likely a slip than meant. */
bool cost_check(Cost cost, bool is_forced, GError **error);

/* Both of those. */
bool cost_allows(const Scenario *scenario, bool is_forced, GError **error);
