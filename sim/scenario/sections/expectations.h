/* `expect_fail`: variants by their names, or points of a sweep by their settings. */
#pragma once

#include "scenario/scenario.h"

/* Reports entries that name no variant or no setting. */
void expectations_check(Reader *reader, const Scenario *scenario);

/* Whether an entry covers `tree`, which is `family` at some point of the sweep. */
bool expectations_cover(Arena *arena, const Scenario *scenario, const VariantFamily *family,
                        const Value *tree);
