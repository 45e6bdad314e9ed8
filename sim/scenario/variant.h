/* One column of the comparison: a model, and what is asked of it. */
#pragma once

#include "scenario/gate.h"

typedef struct Variant {
    const char *name;
    bool is_one_of_many; /* a point of a sweep or of a search */
    const Value *tree;   /* the scenario with this variant's overrides */
    bool expects_failure;
    Model model;
    const Gate *gates;
    size_t gate_count;
    const Value *show; /* a list of metrics' names, or NULL */
} Variant;

/* Fills in all from `tree` to `show`, but for the expectation. */
bool variant_read(Reader *reader, const Value *tree, Variant *variant);
