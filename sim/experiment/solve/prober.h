/* Tries one value for a search: simulates it, adding replications while the verdict is unclear. */
#pragma once

#include "experiment/solve/search.h"
#include "experiment/solve/solve.h"
#include "scenario/sweep/points.h"

typedef struct Prober {
    const Point *point;
    const Question *question;
    PoolOptions options;
    Arena *arena; /* for what the probes keep */
} Prober;

/* For Search.attempt. */
bool prober_attempt(void *prober, Attempt attempt, ProbeRecord *probe, GError **error);

/* The point as that probe simulates it. */
Point *prober_point(const Prober *prober, const ProbeRecord *probe, GError **error);

/* The point at a value, with the count of replications that a probe of it starts with. */
Point *prober_first_point(const Prober *prober, const char *label, GError **error);

/* For Search.is_steady. */
bool prober_is_steady(const Prober *prober);
