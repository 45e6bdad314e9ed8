/* The events and phases of one variant, and the grid that they cut. */
#pragma once

#include "model/model.h"
#include "scenario/outline.h"

/* Needs the model's components. `taken` holds their names. */
bool event_list_read(Reader *reader, const Value *root, const Outline *outline, GHashTable *taken,
                     Model *model);

/* Finds the faults that show without the components. */
void event_list_check(Reader *reader, const Outline *outline);
