/* Parses quantities whose unit must be inferred from their text, such as the values of a sweep or
 * the ends of a search range. */
#pragma once

#include "base/units.h"

#include <stdbool.h>
#include <stddef.h>

/* Finds the one unit in which all the texts can be read, and fills in `values` in base units. Bare
 * numbers are UNIT_COUNT, and a bare 0 goes with any unit. */
bool quantities_read(const char *const *texts, size_t count, Unit *unit, double *values);
