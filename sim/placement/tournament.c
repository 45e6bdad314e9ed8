#include "placement/tournament.h"

#include "base/checks.h"

#include <glib.h>
#include <math.h>

static const uint64_t SIGN = UINT64_C(1) << 63;

typedef union Score {
    double value;
    uint64_t bits;
} Score;

/* Maps a score to an unsigned integer that sorts in the same order. */
static uint64_t sortable_bits(double score)
{
    const uint64_t bits = (Score){score}.bits;
    return bits & SIGN ? -bits : bits | SIGN;
}

double tournament_best_score(const Tournament *tournament)
{
    const uint64_t score = (uint64_t)(tournament->tree[1] >> 64);
    return (Score){.bits = score & SIGN ? score ^ SIGN : -score}.value;
}

Tournament *tournament_open(void *block, size_t count)
{
    assert(count > 0);
    Tournament *tournament = block;
    const uint64_t step = UINT64_C(1) << g_bit_storage(count);
    *tournament = (Tournament){.count = count, .stamp_step = step};
    for (size_t i = 0; i < 2 * count; i++)
        tournament->tree[i] = (TournamentKey)sortable_bits(INFINITY) << 64;
    return tournament;
}

static inline TournamentKey make_key(Tournament *tournament, uint32_t index, double score)
{
    assert_costly(index < tournament->count);
    tournament->stamp += tournament->stamp_step;
    return (TournamentKey)sortable_bits(score) << 64 | tournament->stamp | index;
}

void tournament_set_leaf(Tournament *tournament, uint32_t index, double score)
{
    tournament->tree[tournament->count + index] = make_key(tournament, index, score);
}

void tournament_rebuild(Tournament *tournament)
{
    TournamentKey *tree = tournament->tree;
    for (size_t place = tournament->count - 1; place > 0; place--)
        tree[place] = MIN(tree[2 * place], tree[2 * place + 1]);
}

void tournament_set(Tournament *tournament, uint32_t index, double score)
{
    TournamentKey *tree = tournament->tree;
    TournamentKey winner = make_key(tournament, index, score);
    for (size_t place = tournament->count + index; place > 1; place /= 2) {
        tree[place] = winner;
        winner = MIN(winner, tree[place ^ 1]);
    }
    tree[1] = winner;
}
