/* Turns libyaml's errors, and common mistakes in YAML, into messages that say what to change. */
#pragma once

#include "schema/reader.h"

#include <yaml.h>

Location yaml_location(Location origin, yaml_mark_t mark);

/* Reports why `parser` failed on these bytes. */
void yaml_explain(Reader *reader, Location origin, const yaml_parser_t *parser, const char *bytes,
                  size_t length);

/* The next two functions detect mistakes inside {} or []. Each reports the mistake and returns what
 * was meant, so that reading can continue. */

/* YAML splits a number such as 1,500 at its comma. Returns the rejoined number if `item` is the
 * rest of the one in `previous`, and otherwise NULL. */
const Value *yaml_rejoin_number(Reader *reader, const Value *previous, Item item);
/* YAML reads {a:1} as a key with no value. Returns such an item split at its colon, and any other
 * item unchanged. */
Item yaml_split_pair(Reader *reader, Item item);
