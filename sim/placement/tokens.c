#include "placement/tokens.h"

#include "placement/allocator.h"
#include "placement/shared_circle.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* An entry of the `tokens` map. The entries are sorted by name, because a linear search for each
 * node would take quadratic time. */
typedef struct NodeTokens {
    const char *name;
    const Value *given;
} NodeTokens;

static int by_name(const void *a, const void *b)
{
    return strcmp(((const NodeTokens *)a)->name, ((const NodeTokens *)b)->name);
}

static void sort_entries(const Value *tokens, NodeTokens *entries)
{
    for (size_t i = 0; i < tokens->count; i++)
        entries[i] = (NodeTokens){tokens->items[i].key->text, tokens->items[i].value};
    qsort(entries, tokens->count, sizeof *entries, by_name);
}

/* Returns the tokens that the user has given a member, or NULL. */
static const Value *given_to(const Member *member, const NodeTokens *entries, size_t count)
{
    const NodeTokens *entry =
        bsearch(&(NodeTokens){.name = member->name}, entries, count, sizeof *entries, by_name);
    return entry && entry->given->kind != VALUE_NULL ? entry->given : NULL;
}

/* A lone token stands for a list of it. */
static size_t count_given(const Value *given)
{
    return given->kind == VALUE_TEXT ? 1 : given->count;
}

static const Value *given_at(const Value *given, size_t index)
{
    return given->kind == VALUE_TEXT ? given : given->items[index].value;
}

static bool parse_position(const Value *token, TokenRange range, uint64_t *position)
{
    guint64 plain = 0;
    gint64 with_sign = 0;
    const bool ok =
        range == TOKENS_SIGNED
            ? g_ascii_string_to_signed(token->text, 10, INT64_MIN, INT64_MAX, &with_sign, NULL)
            : g_ascii_string_to_unsigned(token->text, 10, 0, UINT64_MAX, &plain, NULL);
    *position = range == TOKENS_SIGNED ? (uint64_t)with_sign ^ (UINT64_C(1) << 63) : plain;
    return ok;
}

static bool check_node_tokens(Reader *reader, const Value *given, TokenRange range,
                              GHashTable *taken)
{
    if (given->kind == VALUE_MAP || count_given(given) == 0)
        return reader_fail(reader, given->at,
                           "a node takes a token or a list of them; write [100, 600]");
    for (size_t i = 0; i < count_given(given); i++) {
        const Value *token = given_at(given, i);
        uint64_t *position = ARENA_NEW(reader->arena, uint64_t, 1);
        if (!parse_position(token, range, position))
            return reader_fail(reader, token->at,
                               "'%.80s' is no token; write a whole number from %s",
                               value_describe(reader->arena, token),
                               range == TOKENS_SIGNED ? "-2^63 to 2^63 - 1" : "0 to 2^64 - 1");
        if (!g_hash_table_add(taken, position))
            return reader_fail(reader, token->at, "the token %s is given twice; keep one",
                               token->text);
    }
    return true;
}

static bool given_tokens_check(Reader *reader, const Value *tokens, const PlacementLayout *layout,
                               TokenRange range)
{
    if (tokens->kind != VALUE_MAP || tokens->count == 0)
        return reader_fail(reader, tokens->at,
                           "'tokens' takes each node's tokens; write {A: [100, 600], B: 300}");
    if (layout_is_weighted(layout))
        return reader_fail(
            reader, tokens->at,
            "'tokens' leaves nothing for the nodes' weights to decide; remove one or the other");
    g_autoptr(GHashTable) taken = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (const Item *item = tokens->items; item < tokens->items + tokens->count; item++)
        if (item->value->kind != VALUE_NULL &&
            !check_node_tokens(reader, item->value, range, taken))
            return false;
    NodeTokens *entries = ARENA_NEW(reader->arena, NodeTokens, tokens->count);
    sort_entries(tokens, entries);
    for (uint32_t i = 0; i < layout->member_count; i++)
        if (!given_to(&layout->members[i], entries, tokens->count))
            return reader_fail(
                reader, tokens->at,
                "the node '%s' has no tokens; give it some, or list the others in 'nodes'",
                layout->members[i].name);
    return true;
}

/* Returns the points that the user has given the members. The caller must memory_free them. */
static CirclePoint *given_tokens_list(const Placement *placement, const Value *tokens,
                                      TokenRange range, size_t *count)
{
    const PlacementLayout *layout = &placement->layout;
    NodeTokens *entries = MEMORY_NEW(placement->memory, NodeTokens, tokens->count);
    sort_entries(tokens, entries);
    CirclePoint *points = NULL;
    size_t capacity = 0;
    *count = 0;
    for (const Member *member = layout->members; member < layout->members + layout->member_count;
         member++) {
        const Value *given = given_to(member, entries, tokens->count);
        for (size_t i = 0; i < count_given(given); i++) {
            points = memory_reserve(placement->memory, points, &capacity, *count, sizeof *points);
            points[*count].node = member->node;
            parse_position(given_at(given, i), range, &points[(*count)++].position);
        }
    }
    memory_free(placement->memory, entries);
    return points;
}

enum { DEFAULT_VNODES = 256 };

/* For each point, the allocator may score as many splits as a node has points. This many splits
 * take about a minute. */
static const double MAX_SCORED_SPLITS = 3e8;

static const TokenOptions *options_of(const PlacementLayout *layout)
{
    return (const void *)layout->spec->options;
}

static size_t points_for_member(const PlacementLayout *layout, const Member *member,
                                double total_weight)
{
    const TokenOptions *options = options_of(layout);
    double each = options->vnodes > 0 ? (double)options->vnodes : DEFAULT_VNODES;
    if (options->total_points > 0)
        each = (double)options->total_points / total_weight;
    return (size_t)fmax(round(each * member->weight), 1);
}

/* A node's points depend on its name alone, so they stay put when others come and go. */
static void draw(const PlacementLayout *layout, const Member *member, CirclePoint *points,
                 size_t count)
{
    Random random = random_stream(layout->seed, member->name);
    for (size_t i = 0; i < count; i++)
        points[i].position = random_bits(&random);
}

static PointRule rule_of(const PlacementLayout *layout)
{
    return (PointRule){points_for_member, draw,
                       .count_varies = options_of(layout)->total_points > 0};
}

static size_t count_points(const PlacementLayout *layout)
{
    const PointRule rule = rule_of(layout);
    return rule_count_points(layout, &rule);
}

static bool check_one_source(Reader *reader, Location at, const TokenOptions *options)
{
    const char *counted = options->total_points > 0 ? "total_points" : NULL;
    const char *other = options->allocate_for > 0 ? "allocate_for" : NULL;
    other = options->vnodes > 0 ? "vnodes" : other;
    if (options->tokens && (counted || other))
        return reader_fail(reader, at, "'tokens' and '%s' both decide the points; keep one",
                           counted ? counted : other);
    return !counted || !other ||
           reader_fail(reader, at, "'%s' and '%s' both decide the points; keep one", counted,
                       other);
}

bool tokens_check(Reader *reader, Location at, const PlacementLayout *layout, TokenRange range)
{
    const TokenOptions *options = options_of(layout);
    if (!check_one_source(reader, at, options))
        return false;
    if (options->tokens)
        return given_tokens_check(reader, options->tokens, layout, range);
    const double points = (double)count_points(layout);
    if (options->allocate_for > 0 && points * points / layout->member_count > MAX_SCORED_SPLITS)
        return reader_fail(
            reader, at,
            "'allocate_for' would take too long over %s points on %u nodes; lower 'vnodes'",
            unit_format(UNIT_COUNT, points).text, layout->member_count);
    return circle_check_size(reader, at, points, "lower 'vnodes'");
}

CirclePoint *tokens_list(const Placement *placement, TokenRange range, size_t *count)
{
    const PlacementLayout *layout = &placement->layout;
    if (options_of(layout)->tokens)
        return given_tokens_list(placement, options_of(layout)->tokens, range, count);
    const PointRule rule = rule_of(layout);
    CirclePoint *points = rule_list_points(placement, &rule, count);
    if (options_of(layout)->allocate_for > 0)
        allocator_improve(placement, (uint32_t)options_of(layout)->allocate_for, points, *count);
    return points;
}

Circle *tokens_circle(Placement *placement, TokenRange range)
{
    const TokenOptions *options = options_of(&placement->layout);
    const PointRule rule = rule_of(&placement->layout);
    if (!options->tokens && options->allocate_for == 0)
        return circle_by_rule(placement, &rule);
    Circle *circle = circle_without_leavers(placement);
    if (circle)
        return circle;
    size_t count = 0;
    CirclePoint *points = tokens_list(placement, range, &count);
    circle = circle_create(placement, points, count);
    memory_free(placement->memory, points);
    return circle;
}

LayoutCost tokens_cost(const PlacementLayout *layout)
{
    const TokenOptions *options = options_of(layout);
    /* The size of a scenario's file keeps given tokens few. */
    if (options->tokens)
        return (LayoutCost){0};
    const PointRule rule = rule_of(layout);
    LayoutCost cost = circle_cost_by_rule(layout, &rule);
    if (options->allocate_for > 0)
        allocator_add_cost(&cost, layout, (double)count_points(layout));
    return cost;
}
