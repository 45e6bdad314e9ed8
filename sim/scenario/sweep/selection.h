/* Which points of a scenario run, and which of them is the baseline. */
#pragma once

#include "scenario/scenario.h"

/* Fills in what is to run. `chosen` names variants or points, and ends with NULL, or is NULL. */
void selection_make(Reader *reader, Scenario *scenario, const char *const *chosen);
