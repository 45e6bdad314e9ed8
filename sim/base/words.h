/* Builds pieces of messages: spelling suggestions, lists and escaped text. Each function returns a
 * string for the caller to g_free. */
#pragma once

#include <glib.h>

/* "did you mean 'ttl'?" if one of `known` is near `word`, and otherwise a list to choose from. */
char *words_suggest(const char *word, const GPtrArray *known);

/* "a, b and c", with `conjunction` before the last. */
char *words_join(const GPtrArray *words, const char *conjunction);

/* Returns valid UTF-8 with control characters escaped, so that a terminal cannot interpret them. */
char *words_printable(const char *text);
