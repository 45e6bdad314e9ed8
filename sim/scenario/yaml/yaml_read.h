/* YAML or JSON text to a tree of values. */
#pragma once

#include "schema/reader.h"

enum { YAML_MAX_BYTES = 4 << 20, YAML_MAX_LEVELS = 64 };

/* Problems are left in `reader`. The result is NULL unless it is clear what was meant, in which
 * case reading can go on and find more. Locations take `origin.file`, and lines unless
 * `origin.line` is 0. */
const Value *yaml_read(Reader *reader, Location origin, const char *bytes, size_t length);
