/* Reads and applies `sweep`, a full factorial design: each axis is a path with a list of values,
 * and every combination of them is run. Combinations are numbered with the last axis changing
 * fastest. */
#pragma once

#include "schema/reader.h"

typedef struct SweepAxis {
    const Value *path;
    const Value *values;       /* a list */
    const char *const *labels; /* each value on one line */
    size_t stride;             /* how many combinations pass before it takes its next value */
    bool is_in_some_variant;   /* whether any variant has the component that it belongs to */
} SweepAxis;

typedef struct Sweep {
    SweepAxis *axes;
    size_t axis_count;
    size_t combinations; /* 1 without axes */
} Sweep;

bool sweep_read(Reader *reader, const Value *root, Sweep *sweep);

/* Call with every variant's tree, before sweep_apply. */
void sweep_note_variant(Sweep *sweep, const Value *tree);

/* `tree` with the values of one combination, which are also added to `*overrides`; NULL after a
 * problem. A variant that lacks a swept component stays as it is. */
const Value *sweep_apply(Reader *reader, const Sweep *sweep, size_t combination, const Value *tree,
                         const Value **overrides);

/* "ring, db.nodes=4", for the caller to g_free. `variant` may be NULL. */
char *sweep_name(const Sweep *sweep, const char *variant, size_t combination);
