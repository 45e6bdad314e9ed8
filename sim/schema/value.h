/* The syntax tree of a scenario: maps, lists and text, each with its location in the source. Trees
 * are persistent: a change returns a new tree that shares the unchanged branches with the old one.
 */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef struct Location {
    const char *file;
    unsigned line; /* from 1; 0 when `file` is all that is known */
    unsigned column;
} Location;

typedef enum { VALUE_NULL, VALUE_TEXT, VALUE_LIST, VALUE_MAP } ValueKind;

typedef struct Value Value;

typedef struct Item {
    const Value *key; /* text in a map, NULL in a list */
    const Value *value;
} Item;

struct Value {
    ValueKind kind;
    bool is_top_anchor; /* it has an anchor, at the top level of its file */
    Location at;
    const char *text; /* empty unless VALUE_TEXT */
    const Item *items;
    size_t count;
};

const Value *value_text(Arena *arena, Location at, const char *text);
const Value *value_empty(Arena *arena, Location at, ValueKind kind);
/* A list or map that points to `items`, without copying them. */
const Value *value_of_items(Arena *arena, Location at, ValueKind kind, const Item *items,
                            size_t count);

/* The item with this key, ignoring letter case unless a key matches exactly. `map` may be NULL. */
const Item *value_find(const Value *map, const char *key);
/* The item with the longest key that a dotted path begins with. Keys may contain dots. */
const Item *value_find_in_path(const Value *map, const char *path);
/* The value of the item that value_find gives; NULL if it is absent or a literal null. */
const Value *value_get(const Value *map, const char *key);
/* Where that item's key is written, or else where the map is. */
Location value_locate(const Value *map, const char *key);

/* A copy of `map` with exactly this key set to `value`, in place or at the end. */
const Value *value_with(Arena *arena, const Value *map, const Value *key, const Value *value);
/* The same for a setting, whose key keeps the letter case that it has. */
const Value *value_with_setting(Arena *arena, const Value *map, const char *name,
                                const Value *value);
/* A copy of `map` without exactly this key. */
const Value *value_without(Arena *arena, const Value *map, const char *key);
/* `value` if it is a list, and otherwise a list of it alone. */
const Value *value_as_list(Arena *arena, const Value *value);

/* The value as one line of text for messages, such as {exponential: 4ms}. */
const char *value_describe(Arena *arena, const Value *value);
