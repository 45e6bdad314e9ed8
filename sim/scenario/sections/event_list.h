/* Reads the events and phases of one variant, and builds the model's timeline from them. */
#pragma once

#include "model/model.h"
#include "scenario/outline.h"

/* The model's components must have been read. `taken` holds their names. */
bool event_list_read(Reader *reader, const Value *root, const Outline *outline, GHashTable *taken,
                     Model *model);

/* Reports the problems that can be found without the components. */
void event_list_check(Reader *reader, const Outline *outline);
