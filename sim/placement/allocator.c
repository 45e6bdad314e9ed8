#include "placement/allocator.h"

#include "placement/tokens.h"
#include "placement/tournament.h"

#include <math.h>
#include <stdlib.h>

/* Weighing every arc for every node would take time in the square of the nodes. So a node considers
 * about this many arcs for each of its points, spread evenly over all the arcs. */
enum { CANDIDATES_A_POINT = 16, MIN_CANDIDATES = 2048 };

typedef struct Token {
    uint64_t position;
    uint32_t node;
    uint32_t before;
    uint32_t after;
    double owned; /* the share of the circle that its node replicates through it */
} Token;

typedef struct Owner {
    double owned;
    double tokens;
    uint64_t met_on; /* the last walk that met it */
    uint32_t bit;    /* of its place in the trail that find_reaches is using; otherwise 0 */
} Owner;

/* What a newcomer's token in the middle of an arc would replicate. It would also alter the reach of
 * the first token of each of the next few nodes, and of no other. */
typedef struct Survey {
    double reach;
    double reaches[TOKENS_MAX_REPLICAS];
    uint32_t altered[TOKENS_MAX_REPLICAS];
    bool is_current;
} Survey;

typedef struct Allocator {
    Token *tokens;   /* linked in a circle */
    Survey *surveys; /* of the arc that ends at each */
    uint32_t count;
    Owner *owners; /* by node */
    uint32_t owner_count;
    uint32_t replicas;
    double fair; /* for a token to own, once the present node has all of its own */
    uint64_t walks;
    uint32_t *candidates; /* the arcs that the present node considers */
    uint32_t allocated_nodes;
    void *tournament_block;
    Halt *halt;
} Allocator;

/* The first token of each node that a walk round the circle meets. */
typedef struct Trail {
    Token *firsts[TOKENS_MAX_REPLICAS];
} Trail;

typedef enum Direction { BACKWARD, FORWARD } Direction;

/* Goes on until the trail has `length` nodes. It has no branch but that, as chance decides which
 * nodes are new. */
static inline Trail walk(Allocator *allocator, Token *token, Direction direction, uint32_t length)
{
    const uint64_t number = ++allocator->walks;
    Trail trail = {0};
    uint32_t count = 0;
    while (count < length) {
        Owner *owner = &allocator->owners[token->node];
        trail.firsts[count] = token;
        count += owner->met_on != number;
        owner->met_on = number;
        token = &allocator->tokens[direction == FORWARD ? token->after : token->before];
    }
    return trail;
}

static double share_between(const Token *start, const Token *end)
{
    return (double)(int64_t)((end->position - start->position) >> 1) * 0x1p-63;
}

/* A token replicates back to its node's previous one, or until enough other nodes come first. */
static double reach_of(Allocator *allocator, const Token *token)
{
    const Trail behind =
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

/* Does as reach_of for all the tokens that a new one alters, with one walk back. Each would pass
 * the nodes before it in the trail ahead, and then go on along the trail behind: to its own node if
 * that is still needed to make up the replicas, and otherwise to the last that is. */
static void find_reaches(Allocator *allocator, Token *added, Survey *survey)
{
    const uint32_t replicas = allocator->replicas;
    const Trail ahead = walk(allocator, &allocator->tokens[added->after], FORWARD, replicas);
    const Trail behind = walk(allocator, added, BACKWARD, replicas);
    for (uint32_t i = 0; i < replicas; i++)
        allocator->owners[behind.firsts[i]->node].bit = 1U << i;
    uint32_t needed = (1U << replicas) - 1;
    for (uint32_t i = 0; i < replicas; i++) {
        const uint32_t own = allocator->owners[ahead.firsts[i]->node].bit & needed;
        const int stop = 31 - __builtin_clz(own ? own : needed);
        survey->reaches[i] = share_between(behind.firsts[stop], ahead.firsts[i]);
        survey->altered[i] = (uint32_t)(ahead.firsts[i] - allocator->tokens);
        needed &= ~(1U << stop);
    }
    for (uint32_t i = 0; i < replicas; i++)
        allocator->owners[behind.firsts[i]->node].bit = 0;
}

static const Survey *survey_arc(Allocator *allocator, uint32_t end, uint32_t node)
{
    Survey *survey = &allocator->surveys[end];
    if (survey->is_current)
        return survey;
    Token *added = link_midpoint(allocator, end, node);
    find_reaches(allocator, added, survey);
    survey->reach = reach_of(allocator, added);
    survey->is_current = true;
    allocator->tokens[added->before].after = end;
    allocator->tokens[end].before = added->before;
    return survey;
}

/* Of the arcs from which a walk may meet this token. */
static void forget_surveys_near(Allocator *allocator, const Token *added)
{
    Token *tokens = allocator->tokens;
    const uint32_t replicas = allocator->replicas;
    const Trail behind = walk(allocator, &tokens[added->before], BACKWARD, replicas);
    const Trail ahead = walk(allocator, &tokens[added->after], FORWARD, replicas);
    for (const Token *token = added; token != behind.firsts[replicas - 1];
         token = &tokens[token->before])
        allocator->surveys[token - tokens].is_current = false;
    for (const Token *token = added; token != ahead.firsts[replicas - 1];
         token = &tokens[token->after])
        allocator->surveys[token->after].is_current = false;
}

/* The change in unevenness if `node` split this arc. Evenness among tokens counts too, as it leaves
 * good arcs for the nodes to come. */
static double weigh(Allocator *allocator, uint32_t end, uint32_t node)
{
    halt_if_interrupted(allocator->halt);
    const Survey *survey = survey_arc(allocator, end, node);
    const Owner *newcomer = &allocator->owners[node];
    const double fair = allocator->fair;
    const double excess = newcomer->owned - newcomer->tokens * fair;
    double gained = survey->reach;
    double change = squared(survey->reach - fair) - squared(excess);
    for (uint32_t i = 0; i < allocator->replicas; i++) {
        const Token *token = &allocator->tokens[survey->altered[i]];
        const Owner *owner = &allocator->owners[token->node];
        const double step = survey->reaches[i] - token->owned;
        change += step * (step + 2 * (token->owned - fair));
        if (owner == newcomer)
            gained += step;
        else
            change += step * (step + 2 * (owner->owned - owner->tokens * fair));
    }
    return change + squared(excess + gained - fair);
}

/* Returns the new token, at which the arc's first half ends. */
static uint32_t split(Allocator *allocator, uint32_t end, uint32_t node)
{
    const Survey *survey = survey_arc(allocator, end, node);
    double gained = survey->reach;
    for (uint32_t i = 0; i < allocator->replicas; i++) {
        Token *token = &allocator->tokens[survey->altered[i]];
        const double step = survey->reaches[i] - token->owned;
        token->owned += step;
        *(token->node == node ? &gained : &allocator->owners[token->node].owned) += step;
    }
    allocator->owners[node].owned += gained;
    allocator->owners[node].tokens++;
    Token *added = link_midpoint(allocator, end, node);
    added->owned = survey->reach;
    forget_surveys_near(allocator, added);
    return allocator->count++;
}

/* Weighs only the leading candidate again, until it keeps its lead. */
static uint32_t best_arc(Allocator *allocator, Tournament *arcs, uint32_t node)
{
    for (;;) {
        const uint32_t leader = tournament_winner(arcs);
        const uint32_t end = allocator->candidates[leader];
        const double before = tournament_best_score(arcs);
        tournament_set(arcs, leader, weigh(allocator, end, node));
        if (tournament_winner(arcs) == leader || tournament_best_score(arcs) == before)
            return end;
    }
}

static double max_candidates(double points_of_node)
{
    return fmax(CANDIDATES_A_POINT * points_of_node, MIN_CANDIDATES);
}

/* Each point changes the newcomer's scores, so that more arcs are weighed again the more it has. */
static double steps_for_node(double candidates, double points_of_node)
{
    return candidates + points_of_node * points_of_node;
}

/* Takes one arc from each of equal stretches of them, at a place that differs from node to node. */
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
    allocator->fair = allocator->replicas / (double)(allocator->count + count);
    uint32_t candidates = choose_candidates(allocator, count);
    halt_count_setup(allocator->halt, steps_for_node(candidates, (double)count));
    Tournament *arcs = tournament_open(allocator->tournament_block, candidates + count);
    for (uint32_t i = 0; i < candidates; i++)
        tournament_enter(arcs, i, weigh(allocator, allocator->candidates[i], node));
    tournament_play(arcs);
    const uint32_t first = allocator->count;
    for (size_t i = 0; i < count; i++, candidates++) {
        const uint32_t half = split(allocator, best_arc(allocator, arcs, node), node);
        allocator->candidates[candidates] = half;
        tournament_set(arcs, candidates, weigh(allocator, half, node));
    }
    /* The other surveys never met this node, and so hold for the next. */
    for (uint32_t token = first; token < allocator->count; token++)
        forget_surveys_near(allocator, &allocator->tokens[token]);
}

static int by_position(const void *a, const void *b)
{
    const uint64_t first = ((const Token *)a)->position;
    const uint64_t second = ((const Token *)b)->position;
    return (first > second) - (first < second);
}

static void keep(Allocator *allocator, Point point)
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
        token->owned = reach_of(allocator, token);
        allocator->owners[token->node].owned += token->owned;
    }
}

static size_t run_length(const Point *points, const Point *end)
{
    size_t length = 1;
    while (points + length < end && points[length].node == points->node)
        length++;
    return length;
}

static void keep_settled(Allocator *allocator, const Layout *layout, const Point *points,
                         const Point *end)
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

void allocator_improve(const Placement *placement, uint32_t replicas, Point *points, size_t count)
{
    Memory *memory = placement->memory;
    const Layout *layout = &placement->layout;
    Allocator allocator = {.replicas = replicas, .halt = memory->halt};
    allocator.tokens = MEMORY_NEW(memory, Token, count + 1);
    allocator.surveys = MEMORY_NEW(memory, Survey, count);
    allocator.owners = MEMORY_NEW(memory, Owner, points[count - 1].node + 1);
    allocator.candidates = MEMORY_NEW(memory, uint32_t, count);
    allocator.tournament_block = memory_alloc(memory, 1, tournament_bytes(count));
    keep_settled(&allocator, layout, points, points + count);
    link_kept(&allocator);
    for (size_t first = 0, run = 0; first < count; first += run) {
        run = run_length(points + first, points + count);
        if (allocator.owners[points[first].node].tokens == 0)
            allocate(&allocator, points[first].node, run);
    }
    for (size_t i = 0; i < count; i++)
        points[i] =
            (Point){.position = allocator.tokens[i].position, .node = allocator.tokens[i].node};
    memory_free(memory, allocator.tournament_block);
    memory_free(memory, allocator.candidates);
    memory_free(memory, allocator.owners);
    memory_free(memory, allocator.surveys);
    memory_free(memory, allocator.tokens);
}

void allocator_add_cost(LayoutCost *cost, const Layout *layout, double points)
{
    const double points_of_node = points / layout->member_count;
    const double candidates = fmin(points, max_candidates(points_of_node));
    cost->peak_bytes += points * (sizeof(Token) + sizeof(Survey) + sizeof(uint32_t)) +
                        (double)tournament_bytes((size_t)points);
    /* The first nodes have fewer arcs to consider. */
    const double mean_candidates = candidates * (1 - candidates / points / 2);
    cost->steps += layout->member_count * steps_for_node(mean_candidates, points_of_node);
    cost->steps_to_join = points + steps_for_node(candidates, points_of_node);
}
