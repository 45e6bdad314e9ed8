/* Reads the events and phases of one variant, and builds the model's timeline from them. */
#pragma once

#include "model/model.h"
#include "scenario/outline.h"

/* The model's components must have been read. `taken` holds their names. */
bool event_list_read(Reader *reader, const Value *root, const Outline *outline, GHashTable *taken,
                     Model *model);

/* Whether its rate follows a diurnal curve, a recorded curve or a trace. */
bool workload_has_varying_load(const WorkloadSpec *spec);

/* Whether the action changes the system during the run because the scenario says so. A setting at
 * 0s and the system's own reaction to an event do not count. */
bool action_is_disturbance(const Action *action);

/* Reports the problems that can be found without the components. */
void event_list_check(Reader *reader, const Outline *outline);
