/* Applies `--set PATH=VALUE` options. They are written into the scenario's tree, so that the stored
 * text of the scenario reproduces the run. */
#pragma once

#include "schema/reader.h"

/* Returns a copy of `root` in which the assignment overrides the file's own value, its variants and
 * its sweep. Returns NULL after a problem. */
const Value *assignment_apply(Reader *reader, const Value *root, const char *assignment);

/* The same for a path and a value that have been read already. */
const Value *assignment_apply_item(Reader *reader, const Value *root, Item change);

/* A copy of a variant's overrides in which `change` comes last. */
const Value *overrides_append(Arena *arena, const Value *overrides, Item change);

/* Whether the value was written in an assignment, and not in the scenario's file. */
bool value_is_from_assignment(const Value *value);
