/* An explicit, sorted list of keys with their request counts, such as the keys of a trace. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct ListedKey {
    uint64_t key;
    uint64_t requests;
    const char *text; /* NULL if the text is the key's number in decimal */
} ListedKey;

typedef struct KeyList {
    const ListedKey *keys; /* in ascending order */
    size_t count;
    uint64_t requests; /* for all of them */
} KeyList;

/* NULL if the key is not in the list. */
const ListedKey *key_list_find(const KeyList *list, uint64_t key);

/* A copy of the keys with the most requested first, for the caller to g_free. */
ListedKey *key_list_by_popularity(const KeyList *list);

/* For qsort and bsearch. */
int listed_key_compare(const void *a, const void *b);
