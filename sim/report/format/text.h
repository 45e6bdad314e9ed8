/* Measuring and cutting text that is laid out in columns. */
#pragma once

#include <stddef.h>

/* In columns, of valid UTF-8. */
size_t text_width(const char *text);

/* These two return text for the caller to g_free. */

/* Takes as much of `*text` as fits, ending at a space if it can. */
char *text_take_line(const char **text, size_t width);
/* Cuts out the middle, as names that are long tend to differ at an end. */
char *text_shorten(const char *text, size_t width);
