/* The results that `gates` and `show` name. */
#pragma once

#include "scenario/scenario.h"

/* Reports those that no variant has. It does nothing once `reader` has a problem. */
void requested_results_check(Reader *reader, const Scenario *scenario);
