/* Reads `expect_fail`, which lists the variants that are expected to fail. An entry is a variant's
 * name, or a map of settings that selects points of a sweep. */
#pragma once

#include "scenario/scenario.h"

/* Reports entries that name no variant or no setting. */
void expectations_check(Reader *reader, const Scenario *scenario);

/* Whether an entry covers `tree`, which is `family` at some point of the sweep. */
bool expectations_cover(Arena *arena, const Scenario *scenario, const VariantFamily *family,
                        const Value *tree);
