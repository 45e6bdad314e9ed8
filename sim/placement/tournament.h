/* A tournament tree (winner tree), which finds the lowest of many scores that change one at a time.
 * Of equal scores, the one that was set longest ago wins. */
#pragma once

#include "engine/random.h"

#include <stddef.h>

/* Packs a score, the time when it was set, and its index, from the highest bits down. The lower key
 * wins. */
typedef Wide TournamentKey;

typedef struct Tournament {
    size_t count;
    uint64_t stamp;       /* of the latest score */
    uint64_t stamp_step;  /* a power of two above every index */
    TournamentKey tree[]; /* node i is the winner of 2i and 2i + 1; the leaves start at `count` */
} Tournament;

static inline size_t tournament_bytes(size_t count)
{
    return sizeof(Tournament) + 2 * count * sizeof(TournamentKey);
}

/* `block` must have tournament_bytes(count) bytes. Every score starts at infinity. */
Tournament *tournament_open(void *block, size_t count);

void tournament_set(Tournament *tournament, uint32_t index, double score);

/* To set many scores in linear time, set each leaf and then rebuild the tree once. */
void tournament_set_leaf(Tournament *tournament, uint32_t index, double score);
void tournament_rebuild(Tournament *tournament);

static inline uint32_t tournament_winner(const Tournament *tournament)
{
    return (uint32_t)(tournament->tree[1] & (tournament->stamp_step - 1));
}

double tournament_best_score(const Tournament *tournament);
