/* Settings that are written and have no effect. One that some variant or point of the sweep does
 * use is allowed, as the variants often share it. */
#pragma once

#include "scenario/scenario.h"

void unused_settings_check(Reader *reader, const Scenario *scenario);
