/* YAML's pitfalls, explained in terms of what the user typed. */
#pragma once

#include "schema/reader.h"

#include <yaml.h>

Location yaml_location(Location origin, yaml_mark_t mark);

/* Reports why `parser` failed on these bytes. */
void yaml_explain(Reader *reader, Location origin, const yaml_parser_t *parser, const char *bytes,
                  size_t length);

/* Two slips inside {} or []. Each is reported, and what was meant is returned to read on with. */

/* The whole number, if a comma has parted `item` from its start in `previous`; otherwise NULL. */
const Value *yaml_rejoin_number(Reader *reader, const Value *previous, Item item);
/* `item`, with its key and value apart if the space after its colon is missing. */
Item yaml_split_pair(Reader *reader, Item item);
