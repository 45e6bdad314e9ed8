/* The parts of a run, put together into what a single run would have stored. */
#pragma once

#include "results/results.h"

#include <stdatomic.h>

/* `paths` ends with NULL. Nothing is written to `target` unless they hold each part exactly once.
 * Returns the new run's id, or 0 with an error. */
int64_t merge_parts(const char *const *paths, const char *target, const atomic_bool *interrupt,
                    GError **error);
