#include "scenario/yaml/yaml_json.h"

#include <glib.h>
#include <string.h>

static gboolean join_surrogates(const GMatchInfo *match, GString *out, gpointer unused)
{
    (void)unused;
    g_autofree char *escape = g_match_info_fetch(match, 0);
    if (escape[1] != 'u') {
        g_string_append(out, escape);
        return FALSE;
    }
    const guint64 high = g_ascii_strtoull(escape + strlen("\\u"), NULL, 16) & 0x3ff;
    const guint64 low = g_ascii_strtoull(escape + strlen("\\uD800\\u"), NULL, 16) & 0x3ff;
    g_string_append_printf(out, "\\U%08X", (unsigned)(0x10000 + (high << 10) + low));
    return FALSE;
}

char *json_as_yaml(const char *bytes, size_t length)
{
    if (length == 0 || bytes[0] != '{' || memchr(bytes, '\0', length))
        return NULL;
    g_autoptr(GRegex) regex =
        g_regex_new("\\\\\\\\|\\\\u[dD][89abAB][[:xdigit:]]{2}\\\\u[dD][c-fC-F][[:xdigit:]]{2}",
                    G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(regex, bytes, (gssize)length, 0, 0, join_surrogates, NULL, NULL);
}
