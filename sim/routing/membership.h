/* Which nodes callers route to: those that have joined and not left, less those that have been
 * ejected for being down. A join or a leave also measures what it moves. */
#pragma once

#include "routing/router.h"

/* What all of a tier's layouts are expected to take in one replication. */
typedef struct TierLayoutCost {
    double bytes; /* at most at once */
    double steps; /* of set-up */
} TierLayoutCost;

TierLayoutCost membership_expected_cost(RouterSpec spec);

/* Gives the router its first placement. */
void membership_open(Router *router);

/* Lays the keys out anew, once the nodes' `is_member` has changed. */
void membership_change(Router *router);

/* Measures the keys that this moved. Requests are compared from then on, for a while. */
void membership_measure_change(Router *router);

/* A crash of these nodes has begun or ended. */
void membership_follow_outage(Router *router, NodeRange nodes);

/* Ejects those of these nodes that have been down for `eject_after`, and takes the others back. */
void membership_review_ejections(Router *router, NodeRange nodes);
