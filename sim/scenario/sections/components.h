/* The workloads and tiers of one variant: reading them, and linking them to each other. */
#pragma once

#include "model/model.h"
#include "scenario/outline.h"

/* The items of a section that have not been removed, with their names and shapes checked. `taken`
 * holds the names so far, as all sections share them. */
const Item *components_in(Reader *reader, const char *section_name, const Value *section,
                          GHashTable *taken, size_t *count);

bool components_read(Reader *reader, const Value *tree, const Outline *outline, GHashTable *taken,
                     Model *model);

/* The checks that need everything, events included. */
bool components_check(Reader *reader, Model *model);
