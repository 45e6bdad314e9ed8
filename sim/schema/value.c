#include "schema/value.h"

#include "base/names.h"

#include <assert.h>
#include <string.h>

static Value *value_new(Arena *arena, Location at, ValueKind kind)
{
    Value *value = ARENA_NEW(arena, Value, 1);
    static const Item none[1];
    *value = (Value){.kind = kind, .at = at, .text = "", .items = none};
    return value;
}

const Value *value_text(Arena *arena, Location at, const char *text)
{
    Value *value = value_new(arena, at, VALUE_TEXT);
    value->text = arena_copy(arena, text);
    return value;
}

const Value *value_empty(Arena *arena, Location at, ValueKind kind)
{
    return value_new(arena, at, kind);
}

const Value *value_of_items(Arena *arena, Location at, ValueKind kind, const Item *items,
                            size_t count)
{
    assert(kind == VALUE_LIST || kind == VALUE_MAP);
    Value *value = value_new(arena, at, kind);
    value->items = items;
    value->count = count;
    return value;
}

static const char *item_key(const void *item)
{
    return ((const Item *)item)->key->text;
}

const Item *value_find(const Value *map, const char *key)
{
    if (!map || map->kind != VALUE_MAP)
        return NULL;
    return name_find(key, map->items, map->count, sizeof(Item), item_key);
}

const Item *value_find_in_path(const Value *map, const char *path)
{
    if (!map || map->kind != VALUE_MAP)
        return NULL;
    return name_find_in_path(path, '.', map->items, map->count, sizeof(Item), item_key);
}

const Value *value_get(const Value *map, const char *key)
{
    const Item *item = value_find(map, key);
    return item && item->value->kind != VALUE_NULL ? item->value : NULL;
}

Location value_locate(const Value *map, const char *key)
{
    const Item *item = value_find(map, key);
    return item ? item->key->at : map->at;
}

const Value *value_with(Arena *arena, const Value *map, const Value *key, const Value *value)
{
    Item *items = ARENA_NEW(arena, Item, map->count + 1);
    size_t position = map->count;
    for (size_t i = 0; i < map->count; i++) {
        items[i] = map->items[i];
        if (strcmp(items[i].key->text, key->text) == 0)
            position = i;
    }
    items[position] = (Item){key, value};
    return value_of_items(arena, map->at, VALUE_MAP, items, MAX(map->count, position + 1));
}

const Value *value_with_setting(Arena *arena, const Value *map, const char *name,
                                const Value *value)
{
    const Item *old = value_find(map, name);
    return value_with(arena, map, old ? old->key : value_text(arena, value->at, name), value);
}

const Value *value_without(Arena *arena, const Value *map, const char *key)
{
    Item *items = ARENA_NEW(arena, Item, map->count);
    size_t count = 0;
    for (size_t i = 0; i < map->count; i++)
        if (strcmp(map->items[i].key->text, key) != 0)
            items[count++] = map->items[i];
    return value_of_items(arena, map->at, VALUE_MAP, items, count);
}

const Value *value_as_list(Arena *arena, const Value *value)
{
    if (value->kind == VALUE_LIST)
        return value;
    Item *item = ARENA_NEW(arena, Item, 1);
    item->value = value;
    return value_of_items(arena, value->at, VALUE_LIST, item, 1);
}

static void describe(GString *out, const Value *value)
{
    if (value->kind == VALUE_NULL || value->kind == VALUE_TEXT) {
        g_string_append(out, value->kind == VALUE_NULL ? "null" : value->text);
        return;
    }
    g_string_append_c(out, value->kind == VALUE_MAP ? '{' : '[');
    for (size_t i = 0; i < value->count; i++) {
        if (i > 0)
            g_string_append(out, ", ");
        if (value->kind == VALUE_MAP)
            g_string_append_printf(out, "%s: ", value->items[i].key->text);
        describe(out, value->items[i].value);
    }
    g_string_append_c(out, value->kind == VALUE_MAP ? '}' : ']');
}

const char *value_describe(Arena *arena, const Value *value)
{
    GString *out = g_string_new(NULL);
    describe(out, value);
    return arena_adopt(arena, g_string_free(out, FALSE));
}
