/* Parses and evaluates gates. A gate is a pass/fail condition on one result, such as `db.peak_rate
 * < 3000/s`. */
#pragma once

#include "model/model.h"

typedef enum Relation {
    RELATION_BELOW,
    RELATION_AT_MOST,
    RELATION_ABOVE,
    RELATION_AT_LEAST,
    RELATION_EQUAL,
} Relation;

extern const char *const RELATION_SIGNS[]; /* ended by NULL */

typedef struct Gate {
    const char *text;
    Location at;
    const char *metric;
    Relation relation;
    const char *limit_text;
    double limit;              /* in base units; NaN without an entry */
    const CatalogEntry *entry; /* NULL in a variant that has no such result */
    bool only_needs_stability; /* in a longer run: only a growing backlog fails it */
} Gate;

bool gate_read(Reader *reader, const Value *value, const Model *model, Gate *gate);

/* The result that a gate is about; "" if it is not a gate. */
const char *gate_result_name(Arena *arena, const Value *value);

bool gate_holds(const Gate *gate, double value);
