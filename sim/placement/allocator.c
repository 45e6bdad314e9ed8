#include "placement/allocator.h"

#include "base/checks.h"
#include "placement/tokens.h"
#include "placement/tournament.h"

#include <math.h>
#include <stdlib.h>

/* Scoring every arc for every node would take quadratic time. So a node considers about this many
 * arcs for each of its points, spread evenly over all the arcs. */
enum { CANDIDATES_PER_POINT = 16, MIN_CANDIDATES = 2048 };

typedef struct Token {
    uint64_t position;
    uint32_t node;
    uint32_t before;
    uint32_t after;
    double owned; /* the share of the circle that its node replicates through it */
} Token;

typedef struct NodeOwnership {
    double owned;
    double tokens;
    uint64_t last_walk; /* the number of the last walk that visited it */
    uint32_t bit;       /* within find_altered_ranges, 1 << its index in `behind`; otherwise 0 */
} NodeOwnership;

/* The effect of adding a token in the middle of an arc. `range` is the share of the circle that the
 * token would replicate. It would also change the range of the first token of each of the next few
 * nodes, and of no other token: `altered` lists those, and `ranges` has their new ranges. */
typedef struct SplitEffect {
    double range;
    double ranges[TOKENS_MAX_REPLICAS];
    uint32_t altered[TOKENS_MAX_REPLICAS];
    bool is_current;
} SplitEffect;

typedef struct Allocator {
    Token *tokens;        /* linked in a circle */
    SplitEffect *effects; /* of splitting the arc that ends at each token; a cache */
    uint32_t count;
    NodeOwnership *owners; /* by node */
    uint32_t owner_count;
    uint32_t replicas;
    double target_share; /* what a token should own, once the joining node has all its tokens */
    uint64_t walks;
    uint32_t *candidates; /* the arcs that the joining node considers */
    uint32_t allocated_nodes;
    void *tournament_block;
    Halt *halt;
} Allocator;

/* The first token of each node that a walk round the circle meets. */
typedef struct DistinctNodes {
    Token *firsts[TOKENS_MAX_REPLICAS];
} DistinctNodes;

typedef enum WalkDirection { BACKWARD, FORWARD } WalkDirection;

/* Walks round the circle until it has found `length` distinct nodes. The loop's body has no branch,
 * because whether a node is new is unpredictable. */
static inline DistinctNodes walk(Allocator *allocator, Token *token, WalkDirection direction,
                                 uint32_t length)
{
    const uint64_t number = ++allocator->walks;
    DistinctNodes distinct = {0};
    uint32_t count = 0;
    while (count < length) {
        NodeOwnership *owner = &allocator->owners[token->node];
        distinct.firsts[count] = token;
        count += owner->last_walk != number;
        owner->last_walk = number;
        token = &allocator->tokens[direction == FORWARD ? token->after : token->before];
    }
    return distinct;
}

static double share_between(const Token *start, const Token *end)
{
    return (double)(int64_t)((end->position - start->position) >> 1) * 0x1p-63;
}

/* Returns the share of the circle that a token replicates. That extends back to its node's previous
 * token, or until `replicas` other nodes have been passed, whichever comes first. */
static double replicated_range(Allocator *allocator, const Token *token)
{
    const DistinctNodes behind =
        walk(allocator, &allocator->tokens[token->before], BACKWARD, allocator->replicas);
    uint32_t stop = 0;
    while (stop + 1 < allocator->replicas && behind.firsts[stop]->node != token->node)
        stop++;
    return behind.firsts[stop] == token ? 1 : share_between(behind.firsts[stop], token);
}

static double squared(double x)
{
    return x * x;
}

/* Links the next free token into the middle of the arc that ends at `end`. */
static Token *link_midpoint(Allocator *allocator, uint32_t end, uint32_t node)
{
    Token *tokens = allocator->tokens;
    const uint32_t start = tokens[end].before;
    const uint64_t half =
        start == end ? UINT64_C(1) << 63 : (tokens[end].position - tokens[start].position) / 2;
    tokens[allocator->count] = (Token){tokens[start].position + half, node, start, end, 0};
    tokens[start].after = tokens[end].before = allocator->count;
    return &tokens[allocator->count];
}

/* Computes replicated_range for all the tokens that a new one alters, with a single backward walk.
 * The walk from each of them would first pass the nodes that precede it in `ahead`, and then follow
 * `behind`. It would stop at its own node if that is among the replicas still needed, and otherwise
 * at the last node that is needed. */
static void find_altered_ranges(Allocator *allocator, Token *added, SplitEffect *effect)
{
    const uint32_t replicas = allocator->replicas;
    const DistinctNodes ahead =
        walk(allocator, &allocator->tokens[added->after], FORWARD, replicas);
    const DistinctNodes behind = walk(allocator, added, BACKWARD, replicas);
    for (uint32_t i = 0; i < replicas; i++)
        allocator->owners[behind.firsts[i]->node].bit = 1U << i;
    uint32_t needed = (1U << replicas) - 1;
    for (uint32_t i = 0; i < replicas; i++) {
        const uint32_t own = allocator->owners[ahead.firsts[i]->node].bit & needed;
        const int stop = 31 - __builtin_clz(own ? own : needed);
        effect->ranges[i] = share_between(behind.firsts[stop], ahead.firsts[i]);
        effect->altered[i] = (uint32_t)(ahead.firsts[i] - allocator->tokens);
        needed &= ~(1U << stop);
    }
    for (uint32_t i = 0; i < replicas; i++)
        allocator->owners[behind.firsts[i]->node].bit = 0;
}

static const SplitEffect *effect_of_split(Allocator *allocator, uint32_t end, uint32_t node)
{
    SplitEffect *effect = &allocator->effects[end];
    if (effect->is_current)
        return effect;
    Token *added = link_midpoint(allocator, end, node);
    find_altered_ranges(allocator, added, effect);
    effect->range = replicated_range(allocator, added);
    effect->is_current = true;
    allocator->tokens[added->before].after = end;
    allocator->tokens[end].before = added->before;
    return effect;
}

/* Invalidates the cached effects of the arcs from which a walk may reach this token. */
static void invalidate_effects_near(Allocator *allocator, const Token *added)
{
    Token *tokens = allocator->tokens;
    const uint32_t replicas = allocator->replicas;
    const DistinctNodes behind = walk(allocator, &tokens[added->before], BACKWARD, replicas);
    const DistinctNodes ahead = walk(allocator, &tokens[added->after], FORWARD, replicas);
    for (const Token *token = added; token != behind.firsts[replicas - 1];
         token = &tokens[token->before])
        allocator->effects[token - tokens].is_current = false;
    for (const Token *token = added; token != ahead.firsts[replicas - 1];
         token = &tokens[token->after])
        allocator->effects[token->after].is_current = false;
}

/* Returns the change in the sum of squared deviations from even ownership if `node` split this arc;
 * lower is better. The tokens' deviations count as well as the nodes', because even tokens leave
 * good arcs for later nodes. */
static double score_split(Allocator *allocator, uint32_t end, uint32_t node)
{
    halt_if_interrupted(allocator->halt);
    const SplitEffect *effect = effect_of_split(allocator, end, node);
    const NodeOwnership *joining = &allocator->owners[node];
    const double target_share = allocator->target_share;
    const double excess = joining->owned - joining->tokens * target_share;
    double gained = effect->range;
    double change = squared(effect->range - target_share) - squared(excess);
    for (uint32_t i = 0; i < allocator->replicas; i++) {
        const Token *token = &allocator->tokens[effect->altered[i]];
        const NodeOwnership *owner = &allocator->owners[token->node];
        const double step = effect->ranges[i] - token->owned;
        change += step * (step + 2 * (token->owned - target_share));
        if (owner == joining)
            gained += step;
        else
            change += step * (step + 2 * (owner->owned - owner->tokens * target_share));
    }
    return change + squared(excess + gained - target_share);
}

/* Returns the new token, at which the arc's first half ends. */
static uint32_t split(Allocator *allocator, uint32_t end, uint32_t node)
{
    const SplitEffect *effect = effect_of_split(allocator, end, node);
    double gained = effect->range;
    for (uint32_t i = 0; i < allocator->replicas; i++) {
        Token *token = &allocator->tokens[effect->altered[i]];
        const double step = effect->ranges[i] - token->owned;
        token->owned += step;
        if (token->node == node)
            gained += step;
        else
            allocator->owners[token->node].owned += step;
    }
    allocator->owners[node].owned += gained;
    allocator->owners[node].tokens++;
    Token *added = link_midpoint(allocator, end, node);
    added->owned = effect->range;
    invalidate_effects_near(allocator, added);
    return allocator->count++;
}

/* A lazy greedy search: only the leading candidate is scored again, until one keeps its lead. */
static uint32_t best_arc(Allocator *allocator, Tournament *arcs, uint32_t node)
{
    for (;;) {
        const uint32_t leader = tournament_winner(arcs);
        const uint32_t end = allocator->candidates[leader];
        const double before = tournament_best_score(arcs);
        tournament_set(arcs, leader, score_split(allocator, end, node));
        if (tournament_winner(arcs) == leader || tournament_best_score(arcs) == before)
            return end;
    }
}

static double max_candidates(double points_of_node)
{
    return fmax(CANDIDATES_PER_POINT * points_of_node, MIN_CANDIDATES);
}

/* Each new point changes the joining node's scores, so the number of arcs that are scored again
 * grows with the square of its points. */
static double steps_for_node(double candidates, double points_of_node)
{
    return candidates + points_of_node * points_of_node;
}

/* Systematic sampling: takes arcs at equal intervals, from an offset that differs for each node. */
static uint32_t choose_candidates(Allocator *allocator, size_t points_of_node)
{
    const uint64_t arcs = allocator->count;
    const uint32_t count = (uint32_t)fmin((double)arcs, max_candidates((double)points_of_node));
    const uint64_t offset = scale_bits(hash_number(++allocator->allocated_nodes), arcs);
    for (uint32_t i = 0; i < count; i++)
        allocator->candidates[i] = (uint32_t)((i * arcs + offset) / count);
    return count;
}

static void allocate(Allocator *allocator, uint32_t node, size_t count)
{
    allocator->target_share = allocator->replicas / (double)(allocator->count + count);
    uint32_t candidates = choose_candidates(allocator, count);
    halt_count_setup(allocator->halt, steps_for_node(candidates, (double)count));
    Tournament *arcs = tournament_open(allocator->tournament_block, candidates + count);
    for (uint32_t i = 0; i < candidates; i++)
        tournament_set_leaf(arcs, i, score_split(allocator, allocator->candidates[i], node));
    tournament_rebuild(arcs);
    const uint32_t first = allocator->count;
    for (size_t i = 0; i < count; i++, candidates++) {
        const uint32_t half = split(allocator, best_arc(allocator, arcs, node), node);
        allocator->candidates[candidates] = half;
        tournament_set(arcs, candidates, score_split(allocator, half, node));
    }
    /* The other cached effects do not involve this node, and so stay valid for the next one. */
    for (uint32_t token = first; token < allocator->count; token++)
        invalidate_effects_near(allocator, &allocator->tokens[token]);
}

static int by_position(const void *a, const void *b)
{
    const uint64_t first = ((const Token *)a)->position;
    const uint64_t second = ((const Token *)b)->position;
    return (first > second) - (first < second);
}

static void keep(Allocator *allocator, CirclePoint point)
{
    allocator->tokens[allocator->count++] = (Token){.position = point.position, .node = point.node};
    allocator->owner_count += allocator->owners[point.node].tokens++ == 0;
}

static void link_kept(Allocator *allocator)
{
    Token *tokens = allocator->tokens;
    const uint32_t count = allocator->count;
    qsort(tokens, count, sizeof *tokens, by_position);
    for (uint32_t i = 0; i < count; i++) {
        tokens[i].before = (i + count - 1) % count;
        tokens[i].after = (i + 1) % count;
    }
    /* With fewer nodes a walk would not end, and there are then none to allocate. */
    if (allocator->owner_count < allocator->replicas)
        return;
    for (Token *token = tokens; token < tokens + count; token++) {
        token->owned = replicated_range(allocator, token);
        allocator->owners[token->node].owned += token->owned;
    }
}

static size_t run_length(const CirclePoint *points, const CirclePoint *end)
{
    size_t length = 1;
    while (points + length < end && points[length].node == points->node)
        length++;
    return length;
}

static void keep_existing_tokens(Allocator *allocator, const PlacementLayout *layout,
                                 const CirclePoint *points, const CirclePoint *end)
{
    const Circle *previous = layout->previous ? layout->previous->state : NULL;
    for (size_t i = 0; previous && i < previous->count; i++)
        if (layout_keeps(layout, previous->points[i].node))
            keep(allocator, previous->points[i]);
    for (size_t run = 0; points < end && allocator->owner_count < allocator->replicas;
         points += run) {
        run = run_length(points, end);
        const bool is_new = allocator->owners[points->node].tokens == 0;
        for (size_t i = 0; is_new && i < run; i++)
            keep(allocator, points[i]);
    }
}

void allocator_improve(const Placement *placement, uint32_t replicas, CirclePoint *points,
                       size_t count)
{
    assert(count > 0 && replicas > 0 && replicas <= TOKENS_MAX_REPLICAS);
    Memory *memory = placement->memory;
    const PlacementLayout *layout = &placement->layout;
    Allocator allocator = {.replicas = replicas, .halt = memory->halt};
    allocator.tokens = MEMORY_NEW(memory, Token, count + 1);
    allocator.effects = MEMORY_NEW(memory, SplitEffect, count);
    allocator.owners = MEMORY_NEW(memory, NodeOwnership, points[count - 1].node + 1);
    allocator.candidates = MEMORY_NEW(memory, uint32_t, count);
    allocator.tournament_block = memory_alloc(memory, 1, tournament_bytes(count));
    keep_existing_tokens(&allocator, layout, points, points + count);
    link_kept(&allocator);
    for (size_t first = 0, run = 0; first < count; first += run) {
        run = run_length(points + first, points + count);
        if (allocator.owners[points[first].node].tokens == 0)
            allocate(&allocator, points[first].node, run);
    }
    for (size_t i = 0; i < count; i++)
        points[i] = (CirclePoint){.position = allocator.tokens[i].position,
                                  .node = allocator.tokens[i].node};
    memory_free(memory, allocator.tournament_block);
    memory_free(memory, allocator.candidates);
    memory_free(memory, allocator.owners);
    memory_free(memory, allocator.effects);
    memory_free(memory, allocator.tokens);
}

void allocator_add_cost(LayoutCost *cost, const PlacementLayout *layout, double points)
{
    const double points_of_node = points / layout->member_count;
    const double candidates = fmin(points, max_candidates(points_of_node));
    cost->peak_bytes += points * (sizeof(Token) + sizeof(SplitEffect) + sizeof(uint32_t)) +
                        (double)tournament_bytes((size_t)points);
    /* The first nodes have fewer arcs to consider. */
    const double mean_candidates = candidates * (1 - candidates / points / 2);
    cost->steps += layout->member_count * steps_for_node(mean_candidates, points_of_node);
    cost->steps_to_join = points + steps_for_node(candidates, points_of_node);
}
