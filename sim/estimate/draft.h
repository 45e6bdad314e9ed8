/* Writes the scenario that `herdsim estimate --scenario` prints. Its gates are tolerance bands
 * around the estimate's figures, so it passes if the simulation agrees with the formulas. */
#pragma once

#include "base/units.h"

#include <glib.h>
#include <stdbool.h>

typedef struct ScenarioDraft {
    GString *text;
    unsigned replications;
    const char *refusal; /* why these inputs cannot be simulated, or NULL */
} ScenarioDraft;

/* Adds a line. */
void draft_line(ScenarioDraft *draft, const char *format, ...) G_GNUC_PRINTF(2, 3);

void draft_timing(ScenarioDraft *draft, double seconds, unsigned replications);

/* Unless `is_met`, records `refusal` as the reason why no scenario can be written. */
void draft_require(ScenarioDraft *draft, bool is_met, const char *refusal);

/* Starts a variant and its list of gates. `overrides` is `PATH: VALUE` lines, and may be empty. */
void draft_variant(ScenarioDraft *draft, const char *name, const char *overrides, ...)
    G_GNUC_PRINTF(3, 4);

typedef struct GateBand {
    const char *metric;
    Unit unit;
    double expected;
    double deviation; /* the standard deviation of one replication */
    double bias;      /* a bound on what the formula leaves out */
} GateBand;

/* Adds a lower and an upper gate to the current variant, far enough apart that chance alone almost
 * never fails them. */
void draft_band(ScenarioDraft *draft, GateBand band);
