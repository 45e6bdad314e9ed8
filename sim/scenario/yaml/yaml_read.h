/* Parses YAML or JSON text into a tree of values, with libyaml. */
#pragma once

#include "schema/reader.h"

enum { YAML_MAX_BYTES = 4 << 20, YAML_MAX_LEVELS = 64 };

/* Problems are recorded in `reader`. After one, the result is NULL unless the intended text is
 * clear, in which case the caller can read on and find more problems. Locations use `origin.file`,
 * and have line numbers unless `origin.line` is 0. */
const Value *yaml_read(Reader *reader, Location origin, const char *bytes, size_t length);
