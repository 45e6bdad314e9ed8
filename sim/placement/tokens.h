/* The points (tokens, or virtual nodes) of a consistent-hashing ring. They are drawn at random,
 * allocated for balance (allocator.h), or given by the user as a map from node names to tokens. */
#pragma once

#include "placement/circle.h"

typedef enum TokenRange {
    TOKENS_UNSIGNED,
    TOKENS_SIGNED, /* from -2^63, which is position 0 */
} TokenRange;

typedef struct TokenOptions {
    uint64_t vnodes;       /* 0 if not given */
    uint64_t total_points; /* 0 if not given */
    uint64_t allocate_for; /* a count of replicas; 0 for points at random */
    const Value *tokens;   /* NULL if not given */
} TokenOptions;

/* Rows for a scheme whose options begin with a TokenOptions. */
#define SETTING_VNODES                                                                             \
    {                                                                                              \
        SETTING(TokenOptions, vnodes, "vnodes", TYPE_COUNT),                                       \
            .min = 1, .max = 1e6, .help = "Points for a node of weight 1; 256 unless given."       \
    }
#define SETTING_ALLOCATE_FOR                                                                       \
    {                                                                                              \
        SETTING(TokenOptions, allocate_for, "allocate_for", TYPE_COUNT),                           \
            .min = 1, .max = TOKENS_MAX_REPLICAS,                                                  \
            .help = "Chooses each new node's points as Cassandra's allocator does, to even out "   \
                    "what the nodes own with this many replicas. Without it they are drawn at "    \
                    "random."                                                                      \
    }

enum { TOKENS_MAX_REPLICAS = 9 };

bool tokens_check(Reader *reader, Location at, const PlacementLayout *layout, TokenRange range);

/* The members' points, in no order, for the caller to memory_free. */
CirclePoint *tokens_list(const Placement *placement, TokenRange range, size_t *count);

/* Builds the circle of those points, as a scheme's state. */
Circle *tokens_circle(Placement *placement, TokenRange range);

/* Implements Scheme.cost for a scheme that uses tokens_circle. */
LayoutCost tokens_cost(const PlacementLayout *layout);
