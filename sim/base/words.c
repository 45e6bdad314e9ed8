#include "base/words.h"

#include <stdbool.h>
#include <string.h>

enum { MAX_COMPARED_LENGTH = 64, MAX_LISTED = 32 };

/* The Damerau-Levenshtein distance in its restricted form (optimal string alignment): the number of
 * insertions, deletions, substitutions and swaps of neighbours that turn one word into the other.
 * It stops early at `cutoff`, because there may be a million candidates. */
static size_t edit_distance(const char *a, const char *b, size_t cutoff)
{
    const size_t a_length = strlen(a);
    const size_t b_length = strlen(b);
    const size_t longer = MAX(a_length, b_length);
    if (longer > MAX_COMPARED_LENGTH || longer - MIN(a_length, b_length) >= cutoff)
        return cutoff;

    size_t cost[MAX_COMPARED_LENGTH + 1][MAX_COMPARED_LENGTH + 1];
    for (size_t j = 0; j <= b_length; j++)
        cost[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t row_min = cost[i][0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            const bool differ = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            const size_t gap = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            cost[i][j] = MIN(gap, cost[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
            row_min = MIN(row_min, cost[i][j]);
        }
        if (row_min >= cutoff)
            return cutoff;
    }
    return cost[a_length][b_length];
}

static const char *nearest(const char *word, const GPtrArray *known)
{
    const char *best = NULL;
    const char *containing = NULL;
    const size_t length = strlen(word);
    size_t cutoff = MIN(MIN(length / 3, 2) + 2, length);
    for (guint i = 0; i < known->len; i++) {
        const char *candidate = known->pdata[i];
        const size_t distance = edit_distance(word, candidate, cutoff);
        if (distance < cutoff) {
            best = candidate;
            cutoff = distance;
        }
        if (!containing && length >= 3 && strstr(candidate, word))
            containing = candidate;
    }
    return best ? best : containing;
}

char *words_join(const GPtrArray *words, const char *conjunction)
{
    GString *out = g_string_new(NULL);
    const guint listed = MIN(words->len, MAX_LISTED);
    for (guint i = 0; i < listed; i++) {
        if (i > 0 && i + 1 == words->len)
            g_string_append_printf(out, " %s ", conjunction);
        else if (i > 0)
            g_string_append(out, ", ");
        g_string_append(out, words->pdata[i]);
    }
    if (listed < words->len)
        g_string_append_printf(out, " %s %u more", conjunction, words->len - listed);
    return g_string_free(out, FALSE);
}

char *words_suggest(const char *word, const GPtrArray *known)
{
    if (known->len == 0)
        return g_strdup("there are none here");
    const char *suggestion = nearest(word, known);
    if (suggestion)
        return g_strdup_printf("did you mean '%s'?", suggestion);
    g_autofree char *list = words_join(known, "or");
    return g_strdup_printf(known->len == 1 ? "did you mean '%s'?" : "use %s", list);
}

char *words_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        /* XML has no place for these two noncharacters. */
        if (g_unichar_iscntrl(character) || character == 0xfffe || character == 0xffff)
            g_string_append_printf(out, "\\x%02x", character);
        else
            g_string_append_unichar(out, character);
    }
    return g_string_free(out, FALSE);
}
