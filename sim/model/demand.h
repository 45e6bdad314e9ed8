/* What reaches each tier, at what rate and with which keys. This is the one place that answers it,
 * for warm starts, hot keys, filters, migrations, estimates of memory and checks of settings.
 *
 * Traffic is followed from the workloads down each chain. A fan-out multiplies it, a tier passes on
 * no more than its workers can serve, and each kind applies its own rule (TierKind.pass_on). Rates
 * are expectations for the start of the run. They steer the set-up, and are never a result. */
#pragma once

#include "model/model.h"

/* Fills in each tier's `keys` and `data`, once the components know how their settings change. */
void demand_compute(Arena *arena, Model *model);
