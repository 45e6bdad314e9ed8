/* Consistent hashing with bounded loads (Mirrokni, Thorup and Zadimoghaddam). */
#include "placement/tokens.h"

typedef struct BoundedOptions {
    TokenOptions points;
    double factor;
} BoundedOptions;

static const Setting SETTINGS[] = {
    {SETTING(BoundedOptions, factor, "factor", TYPE_FACTOR), .default_text = "1.25", .min = 1,
     .max = 1e6,
     .help = "A node takes at most this times its share of the unanswered requests, rounded up."},
    SETTING_VNODES,
    {0},
};

typedef struct BoundedRing {
    Circle circle;
    double *allowances; /* by node: `factor` times its share of the weight */
} BoundedRing;

static bool check(Reader *reader, Location at, const PlacementLayout *layout)
{
    return tokens_check(reader, at, layout, TOKENS_UNSIGNED);
}

static void *build(Placement *placement)
{
    const PlacementLayout *layout = &placement->layout;
    const BoundedOptions *options = placement_options(placement);
    const Member *last = &layout->members[layout->member_count - 1];
    BoundedRing *ring = placement_alloc(placement, 1, sizeof *ring);
    ring->circle = *tokens_circle(placement, TOKENS_UNSIGNED);
    ring->allowances = placement_alloc(placement, last->node + 1, sizeof(double));
    const double total_weight = layout_total_weight(layout);
    for (const Member *member = layout->members; member <= last; member++)
        ring->allowances[member->node] = options->factor * member->weight / total_weight;
    return ring;
}

static inline bool has_room(const Placement *placement, uint32_t node, const Balancer *balancer)
{
    const BoundedRing *ring = placement->state;
    return (double)(int64_t)balancer->loads[node] <
           ring->allowances[node] * (double)(int64_t)(balancer->total_load + 1);
}

/* The bounds add up to more than the load, so some node has room. */
static uint32_t choose(Placement *placement, uint64_t key, const Balancer *balancer)
{
    const Circle *circle = placement->state;
    for (const CirclePoint *point = circle_successor(circle, hash_number(key));; point++) {
        if (point == circle->points + circle->count)
            point = circle->points;
        if (circle_uses(circle, point) && has_room(placement, point->node, balancer))
            return point->node;
    }
}

const Scheme SCHEME_BOUNDED_LOAD = {
    .name = "bounded-load",
    .help = "A ring on which a request passes over nodes that have too many unanswered ones.",
    .settings = SETTINGS,
    .weighted = true,
    .is_circle = true,
    .watches_load = true,
    .ignores_order = true,
    .check = check,
    .build = build,
    .cost = tokens_cost,
    .owners = circle_owners,
    .choose = choose,
    .has_room = has_room,
};
