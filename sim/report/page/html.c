#include "report/page/html.h"

#include <stdarg.h>

void html_append(GString *html, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(html, text);
}

void html_append_json(GString *html, const char *id, json_t *json)
{
    char *text = json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(10));
    g_autoptr(GString) safe = g_string_new(NULL);
    /* A "<" could end the element. */
    for (const char *at = text; *at; at++) {
        if (*at == '<')
            g_string_append(safe, "\\u003c");
        else
            g_string_append_c(safe, *at);
    }
    g_string_append_printf(html, "<script type=\"application/json\" id=\"%s\">%s</script>\n", id,
                           safe->str);
    free(text);
    json_decref(json);
}
