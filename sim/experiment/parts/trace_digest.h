/* The contents of a point's traces as one number, by which parts of a run are told to match. */
#pragma once

#include "scenario/sweep/points.h"

#include <stdatomic.h>

/* 0 without a trace. Each file is read once for the whole scenario. */
bool trace_digest(const SweepPoint *point, const atomic_bool *interrupt, uint64_t *digest,
                  GError **error);
