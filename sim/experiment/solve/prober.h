/* Evaluates one value for a search. This is called a probe: it simulates the variant with that
 * value, and adds replications while the verdict is unclear. */
#pragma once

#include "experiment/solve/search.h"
#include "experiment/solve/solve.h"
#include "scenario/sweep/points.h"

typedef struct Prober {
    const SweepPoint *point;
    const SolveGoal *goal;
    ThreadPoolOptions options;
    Arena *arena; /* for what the probes keep */
} Prober;

/* Implements BoundarySearch.attempt. */
bool prober_attempt(void *prober, ProbeRequest attempt, ProbeRecord *probe, GError **error);

/* The point as that probe simulates it. */
SweepPoint *prober_point(const Prober *prober, const ProbeRecord *probe, GError **error);

/* The point at a value, with the count of replications that a probe of it starts with. */
SweepPoint *prober_first_point(const Prober *prober, const char *label, GError **error);

/* Whether nothing in the scenario depends on the time, so that it can be run for longer. */
bool prober_is_steady(const Prober *prober);
