#include "cli/place/query.h"

#include "cli/command.h"
#include "scenario/yaml/yaml_read.h"
#include "tiers/tier_spec.h"

#include <string.h>

enum { MAX_LABEL_LENGTH = 60 };

static const Location AT_SCHEME = {.file = "--scheme"};

/* Reads an option as the setting of that name in a scenario. */
static bool read_as(Reader *reader, const Setting *rows, const char *name, const Value *value,
                    void *field)
{
    const Setting *row = settings_find((SettingTable[]){{rows, 0}, {0}}, name, &(size_t){0});
    return setting_read(reader, row, value, field);
}

/* "A,B=2,C" as a map of weights, or a lone count as it is. */
static const Value *nodes_as_value(Arena *arena, Location at, const char *text)
{
    if (text[strspn(text, "0123456789")] == '\0')
        return value_text(arena, at, text);
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    Item *items = ARENA_NEW(arena, Item, g_strv_length(words));
    Value *map = ARENA_NEW(arena, Value, 1);
    *map = (Value){
        .kind = VALUE_MAP, .at = at, .text = "", .items = items, .count = g_strv_length(words)};
    for (size_t i = 0; i < map->count; i++) {
        char *weight = strrchr(words[i], '=');
        if (weight)
            *weight++ = '\0';
        items[i] =
            (Item){value_text(arena, at, arena_copy(arena, g_strstrip(words[i]))),
                   value_text(arena, at, weight ? arena_copy(arena, g_strstrip(weight)) : "1")};
    }
    return map;
}

static bool read_side(Reader *reader, const char *option, const char *text, PlacementLayout *layout)
{
    const Location at = {.file = option};
    NodeList node_list = {0};
    if (!text || text[0] == '\0' || g_str_equal(text, "0"))
        return reader_fail(reader, at,
                           "this leaves no node to hold the keys; give at least one, "
                           "as in %s A,B=2,C or %s 16",
                           option, option);
    if (!read_as(reader, TIER_SETTINGS, "nodes", nodes_as_value(reader->arena, at, text),
                 &node_list))
        return false;
    layout->members = node_list.nodes;
    layout->member_count = node_list.count;
    return true;
}

static void match_nodes(Arena *arena, CensusPlan *plan)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    CensusNode *nodes = ARENA_NEW(arena, CensusNode,
                                  (size_t)plan->layouts[SIDE_BEFORE].member_count +
                                      plan->layouts[SIDE_AFTER].member_count);
    plan->nodes = nodes;
    for (size_t side = 0; side < plan->side_count; side++) {
        const PlacementLayout *layout = &plan->layouts[side];
        uint32_t *indexes = ARENA_NEW(arena, uint32_t, layout->member_count);
        plan->indexes[side] = indexes;
        plan->total_weights[side] = layout_total_weight(layout);
        for (uint32_t i = 0; i < layout->member_count; i++) {
            CensusNode *node = g_hash_table_lookup(by_name, layout->members[i].name);
            if (!node)
                node = &nodes[plan->node_count++];
            node->name = layout->members[i].name;
            node->weights[side] = layout->members[i].weight;
            g_hash_table_insert(by_name, (gpointer)node->name, node);
            indexes[i] = (uint32_t)(node - nodes);
        }
    }
}

static bool read_keys(Reader *reader, const PlaceOptions *options, KeySpace *space)
{
    Arena *arena = reader->arena;
    KeysSpec *keys = ARENA_NEW(arena, KeysSpec, 1);
    Demand *demand = ARENA_NEW(arena, Demand, 1);
    demand->keys = keys;
    const Location at = {.file = options->keys ? "--keys" : "--key-format"};
    if (options->file && (options->keys || options->key_format))
        return reader_fail(
            reader, at,
            "this describes synthetic keys, and '%s' has real ones; keep one or the other",
            options->file);
    if (!read_as(reader, KEYS_SETTINGS, "count",
                 value_text(arena, at, options->keys ? options->keys : "1M"), &keys->count) ||
        (options->key_format &&
         !read_as(reader, KEYS_SETTINGS, "format",
                  value_text(arena, (Location){.file = "--key-format"}, options->key_format),
                  &keys->format)))
        return false;
    *space = key_space_make(arena, demand, 1);
    return true;
}

static bool read_plan(Reader *reader, const PlaceOptions *options, PlaceQuery *query)
{
    static const Setting seed_row = {.name = "seed", .type = &TYPE_COUNT, .max = 0x1p64};
    CensusPlan *plan = &query->plan;
    uint64_t seed = 1;
    if (!command_read_option(reader, &seed_row, options->seed, &seed))
        return false;
    plan->side_count = options->to ? SIDES : 1;
    plan->layouts[SIDE_BEFORE] = plan->layouts[SIDE_AFTER] =
        (PlacementLayout){.keys = &query->keys, .seed = seed};
    if (!read_side(reader, "--nodes", options->nodes, &plan->layouts[SIDE_BEFORE]) ||
        (options->to && !read_side(reader, "--to", options->to, &plan->layouts[SIDE_AFTER])))
        return false;
    match_nodes(reader->arena, plan);
    return true;
}

static bool check_positions_kept(Reader *reader, const CensusPlan *plan, const Scheme *scheme)
{
    for (uint32_t i = 0; i < plan->layouts[SIDE_AFTER].member_count; i++) {
        const uint32_t node = plan->indexes[SIDE_AFTER][i];
        if (node != i && plan->nodes[node].weights[SIDE_BEFORE] > 0)
            return reader_fail(reader, (Location){.file = "--to"},
                               "'%s' placement can only add or remove nodes at the end, and this "
                               "shifts '%s'; keep it in its place, or use 'ring'",
                               scheme->name, plan->nodes[node].name);
    }
    return true;
}

static bool check_scheme(Reader *reader, PlaceQuery *query, const PlacementSpec *spec)
{
    const Scheme *scheme = spec->scheme;
    if (!scheme->owners)
        return reader_fail(reader, AT_SCHEME,
                           "'%s' does not go by key; use 'ring', or compare it in a scenario "
                           "such as load-balancing",
                           scheme->name);
    if (scheme->needs_keys && !scheme->hash_texts)
        query->key_range_scheme = scheme;
    for (size_t side = 0; side < query->plan.side_count; side++) {
        PlacementLayout layout = query->plan.layouts[side];
        layout.spec = spec;
        if (!layout_check(reader, AT_SCHEME, &layout))
            return false;
    }
    return !scheme->changes_at_end || check_positions_kept(reader, &query->plan, scheme);
}

/* The options are joined and parsed as a YAML list, so commas can separate both names and maps. */
static bool read_schemes(Reader *reader, const PlaceOptions *options, PlaceQuery *query)
{
    static const Setting row = {
        .name = "scheme", .type = &TYPE_PLACEMENT, .default_text = "ring", .shorthand = "scheme"};
    g_autofree char *joined =
        options->schemes ? g_strjoinv(", ", options->schemes) : g_strdup(row.default_text);
    const char *text = arena_printf(reader->arena, "[%s]", joined);
    const Value *list = yaml_read(reader, AT_SCHEME, text, strlen(text));
    if (!list)
        return false;
    if (list->kind != VALUE_LIST || list->count == 0)
        return reader_fail(reader, AT_SCHEME,
                           "this names no scheme; write ring, or '{scheme: ring, vnodes: 16}'");
    query->schemes = ARENA_NEW(reader->arena, SchemeChoice, list->count);
    query->scheme_count = list->count;
    for (size_t i = 0; i < list->count; i++) {
        SchemeChoice *choice = &query->schemes[i];
        choice->label = value_describe(reader->arena, list->items[i].value);
        if (!setting_read(reader, &row, list->items[i].value, &choice->spec) ||
            !check_scheme(reader, query, &choice->spec))
            return false;
        if (strlen(choice->label) > MAX_LABEL_LENGTH)
            choice->label = choice->spec.scheme->name;
    }
    return true;
}

const PlaceQuery *place_query_read(Reader *reader, const PlaceOptions *options)
{
    PlaceQuery *query = ARENA_NEW(reader->arena, PlaceQuery, 1);
    const bool ok = read_keys(reader, options, &query->keys) && read_plan(reader, options, query) &&
                    read_schemes(reader, options, query);
    return ok ? query : NULL;
}
