/* A tier's hash ring, for drawing. */
#pragma once

#include "routing/router.h"

/* Adds a curve of this name to the journal. It has where each arc starts, from 0 to 1, and the
 * index of its node. It is left out if the placement is no ring, or has too many arcs to draw. */
void ring_curves_record(const Router *router, const char *name);
