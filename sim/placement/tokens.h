/* Where a ring's points come from: drawn, allocated for balance, or given by the user. */
#pragma once

#include "placement/given_tokens.h"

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

bool tokens_check(Reader *reader, Location at, const Layout *layout, TokenRange range);

/* The members' points, in no order, for the caller to memory_free. */
Point *tokens_list(const Placement *placement, TokenRange range, size_t *count);

/* A `build`, for a circle of those points as they are. */
Circle *tokens_circle(Placement *placement, TokenRange range);

/* The `cost` that goes with it. */
LayoutCost tokens_cost(const Layout *layout);
