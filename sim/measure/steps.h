/* A workload's course through a run, step by step (see grid.h), and what the replications together
 * show of it: whether it recovered from the events, and whether its backlog is still growing. */
#pragma once

#include "measure/grid.h"

/* About the requests that arrived in one step. */
typedef struct Step {
    float requests;
    float ok;
    float timed;      /* those that have a latency, as they were not rejected */
    float seconds;    /* the sum of their latencies */
    float unanswered; /* of all requests so far, when the step ends */
} Step;

/* One workload's steps in each replication. */
typedef struct Courses {
    const Grid *grid;
    const Step *const *replications;
    size_t count;
    double idle_latency; /* in seconds, of a request through every tier when none is busy */
} Courses;

/* Writes each replication's time from the end of the last event until it had recovered. That is
 * infinite if it never did, and NaN if there is nothing to compare. */
void recovery_seconds(Courses courses, double *seconds);

/* Whether the unanswered requests are still growing in number when the arrivals end. */
bool backlog_is_growing(Courses courses);
