/* Splits the lines of logs into space-separated words and quoted fields. */
#pragma once

#include "trace/input.h"

static const Text EMPTY_TEXT = {"", 0};

static inline const char *find(Text text, char wanted)
{
    return memchr(text.start, wanted, text.length);
}

/* Takes the text up to the next space, and moves `rest` past that. */
static inline Text take_word(Text *rest)
{
    const char *space = find(*rest, ' ');
    const Text word = text_between(rest->start, space ? space : text_end(*rest));
    *rest = text_between(space ? space + 1 : text_end(*rest), text_end(*rest));
    return word;
}

/* The first quote that no backslash escapes, or NULL. */
static inline const char *find_closing_quote(Text text)
{
    for (const char *quote = find(text, '"'); quote;
         quote = find(text_between(quote + 1, text_end(text)), '"')) {
        const char *escapes = quote;
        while (escapes > text.start && escapes[-1] == '\\')
            escapes--;
        if ((quote - escapes) % 2 == 0)
            return quote;
    }
    return NULL;
}

/* Takes a word, or what lies within quotes. False at the end, or if a quote is not closed. */
static inline bool take_field(Text *rest, Text *field)
{
    *rest = text_trim(*rest);
    if (rest->length == 0)
        return false;
    if (rest->start[0] != '"') {
        *field = take_word(rest);
        return true;
    }
    const char *quote = find_closing_quote(text_between(rest->start + 1, text_end(*rest)));
    if (!quote)
        return false;
    *field = text_between(rest->start + 1, quote);
    *rest = text_between(quote + 1, text_end(*rest));
    return true;
}
