/* A component's course through a run, step by step (see grid.h), and what the replications together
 * show of it: whether it recovered from the events, and whether its backlog is still growing. */
#pragma once

#include "measure/grid.h"

/* About the requests that arrived in one step. A tier has only the first and the last figure. */
typedef struct Step {
    float requests;
    float ok;
    float timed;   /* those that have a latency, as they were not rejected */
    float seconds; /* the sum of their latencies */
    float backlog; /* when the step ends: a workload's unanswered requests, or a tier's queue */
} Step;

/* The steps of one replication, as it runs. */
typedef struct Course {
    const Grid *grid;
    Step *steps;
    size_t ended_steps;
    uint64_t backlog; /* at the last cut */
} Course;

Course course_make(Memory *memory, const Grid *grid);

static inline Step *course_step(const Course *course, const Cut *cut)
{
    return &course->steps[grid_step_of(course->grid, cut->to - 1)];
}

void course_note_backlog(Course *course, const Cut *cut, uint64_t backlog);

/* One component's steps in each replication. */
typedef struct Courses {
    const Grid *grid;
    const Step *const *replications;
    size_t count;
} Courses;

/* Writes each replication's time from the end of the last event until it had recovered. That is
 * infinite if it never did, and NaN if there is nothing to compare. `idle_latency` is the seconds
 * that a request takes through every tier when none is busy. */
void recovery_seconds(Courses courses, double idle_latency, double *seconds);

/* Whether the backlog is still growing when the arrivals end, by more than a stable queue's could.
 */
bool backlog_is_growing(Courses courses);

/* Whether it is longer on average at the end than halfway through. */
bool backlog_ends_higher(Courses courses);

/* Whether it is rising at all. This suffices where a queue on the way is known to be growing. */
bool backlog_is_rising(Courses courses);
