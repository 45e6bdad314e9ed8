/* Reads the workloads and tiers of one variant, links each to the tier that it calls, and validates
 * them. */
#pragma once

#include "model/model.h"
#include "scenario/outline.h"

/* The items of a section that have not been removed, with their names and shapes checked. `taken`
 * holds the names so far, as all sections share them. */
const Item *components_in(Reader *reader, const char *section_name, const Value *section,
                          GHashTable *taken, size_t *count);

bool components_read(Reader *reader, const Value *tree, const Outline *outline, GHashTable *taken,
                     Model *model);

/* Makes the checks that need the whole model, including its events. */
bool components_check(Reader *reader, Model *model);
