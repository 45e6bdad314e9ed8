/* A tier's circle, for drawing. Each of these does nothing unless the placement is a circle. */
#pragma once

#include "cluster/tier.h"

/* Adds the curve `ring` to the journal. It has where each arc starts, from 0 to 1, and the index of
 * its node; it is left out if there are too many arcs to draw. */
void ring_curves_record(const Tier *tier);

/* The same as `ring_after`, for the circle that the first join or leave has just made. */
void ring_curves_record_change(const Tier *tier);
