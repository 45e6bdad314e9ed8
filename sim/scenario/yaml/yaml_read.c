#include "scenario/yaml/yaml_read.h"

#include "base/units.h"
#include "scenario/yaml/yaml_errors.h"

#include <glib.h>
#include <string.h>
#include <yaml.h>

/* Limits the expansion of aliases (the "billion laughs" input). A file without aliases cannot reach
 * it. */
enum { MAX_SIZE = 2 * YAML_MAX_BYTES };

/* A value, with its size and depth after its aliases are expanded. */
typedef struct ParsedValue {
    const Value *value;
    size_t size; /* one for each value, and for each byte of text */
    unsigned levels;
} ParsedValue;

typedef struct YamlParser {
    Reader *reader;
    Location origin;
    yaml_parser_t yaml;
    yaml_event_t event;
    size_t previous_end; /* of the event before, in characters */
    GHashTable *anchors; /* name → ParsedValue */
    unsigned depth;
} YamlParser;

static Location here(const YamlParser *parser)
{
    return yaml_location(parser->origin, parser->event.start_mark);
}

static bool advance(YamlParser *parser)
{
    parser->previous_end = parser->event.end_mark.index;
    yaml_event_delete(&parser->event);
    return yaml_parser_parse(&parser->yaml, &parser->event) != 0;
}

/* Within {} or []: whether this is text without quotes, with only a comma since the last value. */
static bool touches_previous(const YamlParser *parser)
{
    const yaml_event_t *event = &parser->event;
    return event->type == YAML_SCALAR_EVENT &&
           event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           event->start_mark.index == parser->previous_end + 1;
}

static ParsedValue parse_node(YamlParser *parser);

static ParsedValue parse_scalar(YamlParser *parser)
{
    static const char *const nulls[] = {"null", "Null", "NULL", "~", NULL};
    const char *text = (const char *)parser->event.data.scalar.value;
    Arena *arena = parser->reader->arena;
    if (strlen(text) != parser->event.data.scalar.length) {
        reader_fail(parser->reader, here(parser), "this text has a NUL character; remove it");
        return (ParsedValue){0};
    }
    const bool is_null =
        parser->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE && g_strv_contains(nulls, text);
    return (ParsedValue){is_null ? value_empty(arena, here(parser), VALUE_NULL)
                                 : value_text(arena, here(parser), text),
                         1 + strlen(text), 0};
}

static ParsedValue parse_alias(YamlParser *parser)
{
    const char *name = (const char *)parser->event.data.alias.anchor;
    const ParsedValue *anchored = g_hash_table_lookup(parser->anchors, name);
    if (anchored)
        return *anchored;
    reader_fail(parser->reader, here(parser), "*%s refers to nothing; put &%s on a value before it",
                name, name);
    return (ParsedValue){0};
}

/* A map or list under construction. */
typedef struct YamlCollection {
    GArray *items;
    GHashTable *keys;    /* text → its Value */
    const Value *merged; /* what `<<` names, as a list */
    bool is_flow;        /* written in {} or [] */
    ParsedValue parsed;
} YamlCollection;

static const Value *parse_child(YamlParser *parser, YamlCollection *collection)
{
    const ParsedValue child = parse_node(parser);
    collection->parsed.size += child.size;
    collection->parsed.levels = MAX(collection->parsed.levels, child.levels + 1);
    return child.value;
}

static bool add_pair(Reader *reader, YamlCollection *map, Item item)
{
    if (item.key->kind != VALUE_TEXT)
        return reader_fail(reader, item.key->at, "a key must be plain text; put it in quotes");
    const Value *earlier = g_hash_table_lookup(map->keys, item.key->text);
    if (earlier)
        return reader_fail(reader, item.key->at,
                           "'%.200s' is given twice, first on line %u; keep one", item.key->text,
                           earlier->at.line);
    g_hash_table_insert(map->keys, (gpointer)item.key->text, (gpointer)item.key);
    if (strcmp(item.key->text, "<<") == 0)
        map->merged = value_as_list(reader->arena, item.value);
    else
        g_array_append_vals(map->items, &item, 1);
    return true;
}

/* Merge keys: the map's own keys win, and then those of the earlier maps. */
static bool merge(Reader *reader, YamlCollection *map)
{
    for (size_t i = 0; map->merged && i < map->merged->count; i++) {
        const Value *source = map->merged->items[i].value;
        if (source->kind != VALUE_MAP)
            return reader_fail(reader, source->at,
                               "'<<' merges maps, and this is not one; anchor a map");
        for (const Item *item = source->items; item < source->items + source->count; item++)
            if (!g_hash_table_contains(map->keys, item->key->text))
                add_pair(reader, map, *item);
    }
    return true;
}

/* Top-level keys that are ignored: `x-...` holds anchors, and `$schema` is for editors. */
static bool is_extension_key(const YamlParser *parser, Item item)
{
    return parser->depth == 1 && parser->origin.line > 0 && item.key &&
           (g_str_has_prefix(item.key->text, "x-") || g_str_equal(item.key->text, "$schema"));
}

static void add_item(Reader *reader, YamlCollection *collection, Item item, bool may_be_fragment)
{
    GArray *items = collection->items;
    Item *last = items->len > 0 ? &g_array_index(items, Item, items->len - 1) : NULL;
    const Value *rejoined =
        may_be_fragment && last ? yaml_rejoin_number(reader, last->value, item) : NULL;
    if (rejoined)
        last->value = rejoined;
    else if (item.key)
        add_pair(reader, collection, collection->is_flow ? yaml_split_pair(reader, item) : item);
    else
        g_array_append_vals(items, &item, 1);
}

static bool parse_items(YamlParser *parser, YamlCollection *collection, bool is_map)
{
    while (advance(parser)) {
        if (parser->event.type == YAML_MAPPING_END_EVENT ||
            parser->event.type == YAML_SEQUENCE_END_EVENT)
            return merge(parser->reader, collection);
        const bool may_be_fragment = collection->is_flow && touches_previous(parser);
        Item item = {0};
        if (is_map && (!(item.key = parse_child(parser, collection)) || !advance(parser)))
            return false;
        item.value = parse_child(parser, collection);
        if (!item.value)
            return false;
        if (!is_extension_key(parser, item))
            add_item(parser->reader, collection, item, may_be_fragment);
    }
    return false;
}

static bool check_size(YamlParser *parser, Location at, ParsedValue parsed)
{
    if (parser->depth + parsed.levels > YAML_MAX_LEVELS)
        return reader_fail(parser->reader, at, "this is nested over %d levels deep; flatten it",
                           YAML_MAX_LEVELS);
    return parsed.size <= MAX_SIZE ||
           reader_fail(parser->reader, at, "aliases expand this to over %s; use fewer",
                       unit_format(UNIT_BYTES, MAX_SIZE).text);
}

static ParsedValue parse_collection(YamlParser *parser, bool is_map, bool is_flow)
{
    Value *value = ARENA_NEW(parser->reader->arena, Value, 1);
    *value = (Value){.kind = is_map ? VALUE_MAP : VALUE_LIST, .at = here(parser), .text = ""};
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    YamlCollection collection = {.items = g_array_new(FALSE, FALSE, sizeof(Item)),
                                 .keys = keys,
                                 .is_flow = is_flow,
                                 .parsed = {value, 1, 1}};

    bool ok = check_size(parser, value->at, collection.parsed);
    parser->depth++;
    ok = ok && parse_items(parser, &collection, is_map);
    parser->depth--;
    value->items = arena_adopt_array(parser->reader->arena, collection.items, &value->count);
    return ok && check_size(parser, value->at, collection.parsed) ? collection.parsed
                                                                  : (ParsedValue){0};
}

static ParsedValue parse_node(YamlParser *parser)
{
    const yaml_event_t *event = &parser->event;
    g_autofree char *anchor = NULL;
    ParsedValue parsed;
    if (event->type == YAML_ALIAS_EVENT)
        return parse_alias(parser);
    if (event->type == YAML_SCALAR_EVENT) {
        anchor = g_strdup((const char *)event->data.scalar.anchor);
        parsed = parse_scalar(parser);
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        anchor = g_strdup((const char *)event->data.mapping_start.anchor);
        parsed = parse_collection(parser, true,
                                  event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE);
    } else {
        anchor = g_strdup((const char *)event->data.sequence_start.anchor);
        parsed = parse_collection(parser, false,
                                  event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE);
    }
    if (anchor && parsed.value && parser->depth == 1)
        ((Value *)parsed.value)->is_top_anchor = true;
    if (anchor)
        g_hash_table_insert(parser->anchors, g_steal_pointer(&anchor),
                            g_memdup2(&parsed, sizeof parsed));
    return parsed;
}

/* An empty document, such as a closing "---" makes, is passed over. */
static const Value *parse_stream(YamlParser *parser)
{
    const Value *root = NULL;
    while (advance(parser)) {
        if (parser->event.type == YAML_STREAM_END_EVENT)
            return root ? root : value_text(parser->reader->arena, parser->origin, "");
        if (parser->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        const Value *document = advance(parser) ? parse_node(parser).value : NULL;
        if (!document)
            return NULL;
        if (document->kind == VALUE_TEXT && document->text[0] == '\0')
            continue;
        if (root) {
            reader_fail(parser->reader, document->at,
                        "a second document begins here; keep one in each file");
            return NULL;
        }
        root = document;
    }
    return NULL;
}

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

/* JSON is valid YAML, except that it escapes a character such as an emoji as a UTF-16 surrogate
 * pair. Returns the text with each pair as one escape, for the caller to g_free, or NULL if `bytes`
 * is not JSON. */
static char *json_as_yaml(const char *bytes, size_t length)
{
    if (length == 0 || bytes[0] != '{' || memchr(bytes, '\0', length))
        return NULL;
    g_autoptr(GRegex) regex =
        g_regex_new("\\\\\\\\|\\\\u[dD][89abAB][[:xdigit:]]{2}\\\\u[dD][c-fC-F][[:xdigit:]]{2}",
                    G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(regex, bytes, (gssize)length, 0, 0, join_surrogates, NULL, NULL);
}

const Value *yaml_read(Reader *reader, Location origin, const char *bytes, size_t length)
{
    if (length > YAML_MAX_BYTES) {
        reader_fail(reader, origin,
                    "this is over %s, the most that a scenario may have; shorten it",
                    unit_format(UNIT_BYTES, YAML_MAX_BYTES).text);
        return NULL;
    }
    g_autofree char *rewritten = json_as_yaml(bytes, length);
    if (rewritten) {
        bytes = rewritten;
        length = strlen(rewritten);
    }
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    YamlParser parser = {.reader = reader, .origin = origin, .anchors = anchors};
    yaml_parser_initialize(&parser.yaml);
    yaml_parser_set_input_string(&parser.yaml, (const unsigned char *)bytes, length);
    const Value *root = parse_stream(&parser);
    if (parser.yaml.error != YAML_NO_ERROR)
        yaml_explain(reader, origin, &parser.yaml, bytes, length);
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.yaml);
    return root;
}
