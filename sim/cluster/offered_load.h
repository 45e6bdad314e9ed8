/* The worker time that a tier's arrivals need. Those that are rejected or still waiting are taken
 * to need as long as the services at their node have since the tier, or one behind it, last
 * changed. */
#pragma once

#include "measure/load.h"

/* One node's counts since that change. Starts zeroed. */
typedef struct WorkSinceChange {
    uint64_t revision;
    double busy_ns;
    double started;
    double unstarted; /* negative while a queue from before the change is worked off */
    double each_ns;   /* the latest estimate of what one request needs */
} WorkSinceChange;

/* Adds a cut's sample, and returns the time that its arrivals need. `usual_ns` stands in for what
 * one request needs at a node that has never served any. */
double offered_work_add(WorkSinceChange *work, uint64_t revision, const LoadSample *sample,
                        double usual_ns);
