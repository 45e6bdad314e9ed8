/* Selects the points of a scenario that are to run, and the baseline among them. */
#pragma once

#include "scenario/scenario.h"

/* Fills in what is to run. `chosen` names variants or points, and ends with NULL, or is NULL. */
void selection_make(Reader *reader, Scenario *scenario, const char *const *chosen);
