#include "report/format/text.h"

#include "base/words.h"

#include <string.h>

static size_t character_width(const char *at)
{
    const gunichar character = g_utf8_get_char(at);
    if (g_unichar_iszerowidth(character))
        return 0;
    return g_unichar_iswide(character) ? 2 : 1;
}

size_t text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += character_width(text);
    return width;
}

char *text_take_line(const char **text, size_t width)
{
    const char *start = *text;
    const char *end = start;
    const char *space = NULL;
    for (size_t used = 0; *end && used + character_width(end) <= width;) {
        used += character_width(end);
        end = g_utf8_next_char(end);
        if (*end == ' ' && end[-1] != ' ')
            space = end;
    }
    if (*end && space)
        end = space;
    *text = end + strspn(end, " ");
    return g_strndup(start, (size_t)(end - start));
}

char *text_shorten(const char *text, size_t width)
{
    g_autofree char *whole = words_printable(text);
    if (text_width(whole) <= width)
        return g_steal_pointer(&whole);
    const char *head_end = whole;
    for (size_t used = 0; used + 2 < width / 2; head_end = g_utf8_next_char(head_end))
        used += character_width(head_end);
    const char *tail = head_end;
    for (size_t left = text_width(tail); left > width / 2; tail = g_utf8_next_char(tail))
        left -= character_width(tail);
    return g_strdup_printf("%.*s…%s", (int)(head_end - whole), whole, tail);
}
