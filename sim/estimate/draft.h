/* The text of a scenario whose gates are bands around an estimate's figures. */
#pragma once

#include "base/units.h"

#include <glib.h>
#include <stdbool.h>

typedef struct Draft {
    GString *text;
    unsigned replications;
    const char *refusal; /* why these inputs cannot be simulated, or NULL */
} Draft;

/* Adds a line. */
void draft_line(Draft *draft, const char *format, ...) G_GNUC_PRINTF(2, 3);

void draft_timing(Draft *draft, double seconds, unsigned replications);

/* Refuses the draft unless `is_met`. */
void draft_require(Draft *draft, bool is_met, const char *refusal);

/* Starts a variant and its list of gates. `overrides` is `PATH: VALUE` lines, and may be empty. */
void draft_variant(Draft *draft, const char *name, const char *overrides, ...) G_GNUC_PRINTF(3, 4);

typedef struct Band {
    const char *metric;
    Unit unit;
    double expected;
    double deviation; /* the standard deviation of one replication */
    double bias;      /* a bound on what the formula leaves out */
} Band;

/* Two gates for that variant, far enough apart that chance all but never fails them. */
void draft_band(Draft *draft, Band band);
