/* One column of the comparison: a model, and what is asked of it. */
#pragma once

#include "scenario/gate.h"

typedef struct Variant {
    const char *name;
    bool is_one_of_many; /* a point of a sweep or of a search */
    const Value *tree;   /* the scenario with this variant's overrides */
    bool expects_failure;
    Model model;
    const Value *written_gates; /* or NULL */
    const Gate *gates;
    size_t gate_count;
    const Value *show; /* a list of metrics' names, or NULL */
} Variant;

/* Fills in all from `tree` to `show`, but for the expectation. */
bool variant_read(Reader *reader, const Value *tree, Variant *variant);

/* Its two halves. The first only counts the model's results, as listing them may take seconds. The
 * second lists them, and reads the gates. */
bool variant_read_model(Reader *reader, const Value *tree, Variant *variant);
bool variant_read_results(Reader *reader, Variant *variant);
