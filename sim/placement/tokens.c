#include "placement/tokens.h"

#include "placement/allocator.h"
#include "placement/shared_circle.h"

#include <math.h>

enum { DEFAULT_VNODES = 256 };

/* For each point, the allocator may weigh as many arcs again as a node has points. This many take
 * about a minute. */
static const double MAX_WEIGHINGS = 3e8;

static const TokenOptions *options_of(const Layout *layout)
{
    return (const void *)layout->spec->options;
}

static size_t points_due(const Layout *layout, const Member *member, double total_weight)
{
    const TokenOptions *options = options_of(layout);
    double each = options->vnodes > 0 ? (double)options->vnodes : DEFAULT_VNODES;
    if (options->total_points > 0)
        each = (double)options->total_points / total_weight;
    return (size_t)fmax(round(each * member->weight), 1);
}

/* A node's points depend on its name alone, so they stay put when others come and go. */
static void draw(const Layout *layout, const Member *member, Point *points, size_t count)
{
    Random random = random_stream(layout->seed, member->name);
    for (size_t i = 0; i < count; i++)
        points[i].position = random_bits(&random);
}

static PointRule rule_of(const Layout *layout)
{
    return (PointRule){points_due, draw, .count_varies = options_of(layout)->total_points > 0};
}

static size_t count_points(const Layout *layout)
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

bool tokens_check(Reader *reader, Location at, const Layout *layout, TokenRange range)
{
    const TokenOptions *options = options_of(layout);
    if (!check_one_source(reader, at, options))
        return false;
    if (options->tokens)
        return given_tokens_check(reader, options->tokens, layout, range);
    const double points = (double)count_points(layout);
    if (options->allocate_for > 0 && points * points / layout->member_count > MAX_WEIGHINGS)
        return reader_fail(
            reader, at,
            "'allocate_for' would take too long over %s points on %u nodes; lower 'vnodes'",
            unit_format(UNIT_COUNT, points).text, layout->member_count);
    return circle_check_size(reader, at, points, "lower 'vnodes'");
}

Point *tokens_list(const Placement *placement, TokenRange range, size_t *count)
{
    const Layout *layout = &placement->layout;
    if (options_of(layout)->tokens)
        return given_tokens_list(placement, options_of(layout)->tokens, range, count);
    const PointRule rule = rule_of(layout);
    Point *points = rule_list_points(placement, &rule, count);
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
    Point *points = tokens_list(placement, range, &count);
    circle = circle_create(placement, points, count);
    memory_free(placement->memory, points);
    return circle;
}

LayoutCost tokens_cost(const Layout *layout)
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
