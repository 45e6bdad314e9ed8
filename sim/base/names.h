/* Looks up a name that a user has typed. Letter case is ignored, but names may differ in case
 * alone, so an exact match always wins.
 *
 * The functions search an array of `count` items of `size` bytes each. They are inline so that the
 * compiler can inline `name_of` too: some arrays have a million items. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <string.h>

typedef const char *NameOf(const void *item);

/* The NameOf for a struct whose first member is its name. */
static inline const char *name_in_first_member(const void *item)
{
    return *(const char *const *)item;
}

/* The item that is called `name`, or NULL. Without an exact match, it is the last that matches in
 * another case. */
static inline const void *name_find(const char *name, const void *items, size_t count, size_t size,
                                    NameOf *name_of)
{
    const void *other_case = NULL;
    for (size_t i = 0; i < count; i++) {
        const void *item = (const char *)items + i * size;
        if (g_ascii_strcasecmp(name_of(item), name) != 0)
            continue;
        if (strcmp(name_of(item), name) == 0)
            return item;
        other_case = item;
    }
    return other_case;
}

/* The same for an array of structs whose first member is their name. */
#define NAME_FIND(name, items, count)                                                              \
    name_find(name, items, count, sizeof *(items), name_in_first_member)

/* Whether `path` is `name`, alone or followed by `separator` and more. */
static inline bool name_begins_path(const char *name, const char *path, char separator)
{
    const size_t length = strlen(name);
    return g_ascii_strncasecmp(path, name, length) == 0 &&
           (path[length] == '\0' || path[length] == separator);
}

/* The item with the longest name that begins `path`, or NULL. Names may contain the separator
 * themselves. Among the longest, it is the exact match, or else the first. */
static inline const void *name_find_in_path(const char *path, char separator, const void *items,
                                            size_t count, size_t size, NameOf *name_of)
{
    const void *best = NULL;
    size_t best_length = 0;
    for (size_t i = 0; i < count; i++) {
        const void *item = (const char *)items + i * size;
        const char *name = name_of(item);
        if (!name_begins_path(name, path, separator))
            continue;
        const size_t length = strlen(name);
        if (!best || length > best_length ||
            (length == best_length && g_str_has_prefix(path, name))) {
            best = item;
            best_length = length;
        }
    }
    return best;
}
