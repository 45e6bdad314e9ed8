/* Writes a tree of values as YAML that reads back as the same tree. */
#pragma once

#include "schema/value.h"

const char *yaml_write(Arena *arena, const Value *root);
