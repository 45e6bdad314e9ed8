/* Closed forms for quorums of `n` replicas, of which a read needs `r` and a write needs `w`. Both
 * are from 1 to `n`. */
#pragma once

#include <stdbool.h>

static inline unsigned quorum_majority(unsigned n)
{
    return n / 2 + 1;
}

/* Whether every read meets every acknowledged write, given strict quorums. */
static inline bool quorums_overlap(unsigned n, unsigned r, unsigned w)
{
    return r + w > n;
}

/* The chance that at least `needed` of the replicas are up, if each is so independently. */
double quorum_availability(unsigned n, unsigned needed, double node_availability);

/* 1 - quorum_availability, computed directly so that a small chance keeps its precision. */
double quorum_unavailability(unsigned n, unsigned needed, double node_availability);

/* The chance that `r` random replicas include none of the `w` that a write has reached. It bounds
 * stale reads from above, as a write goes on spreading after its acknowledgement. */
double quorum_miss_chance(unsigned n, unsigned r, unsigned w);
