/* Building HTML in which no text can pass for markup. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* As printf, with every argument escaped, so that users' text stays text. */
void html_append(GString *html, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* An element that the page's scripts read their data from. Takes over `json`. */
void html_append_json(GString *html, const char *id, json_t *json);
