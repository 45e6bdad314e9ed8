#include "placement/tournament.h"

#include <criterion/criterion.h>
#include <glib.h>

enum { MAX_ENTRANTS = 17, CHANGES = 200 };

typedef struct Entrant {
    double score;
    int set_at;
} Entrant;

/* Few, so that ties are common. */
static double some_score(Random *random)
{
    static const double scores[] = {-1e300, -1.5, -1e-300, -0.0, 0.0, 1e-300, 1.5, 1e300};
    return scores[random_below(random, G_N_ELEMENTS(scores))];
}

static void expect_winner(const Tournament *tournament, const Entrant *entrants)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < tournament->count; i++)
        if (entrants[i].score < entrants[best].score ||
            (entrants[i].score == entrants[best].score &&
             entrants[i].set_at < entrants[best].set_at))
            best = i;
    cr_assert_eq(tournament_winner(tournament), best);
    cr_assert_eq(tournament_best_score(tournament), entrants[best].score);
}

Test(tournament, the_lowest_score_wins_and_of_equals_the_oldest)
{
    Random random = random_stream(1, "scores");
    for (uint32_t count = 1; count <= MAX_ENTRANTS; count++) {
        g_autofree Tournament *tournament =
            tournament_open(g_malloc(tournament_bytes(count)), count);
        Entrant entrants[MAX_ENTRANTS] = {0};
        int sets = 0;
        for (uint32_t i = 0; i < count; i++) {
            entrants[i] = (Entrant){some_score(&random), sets++};
            tournament_set_leaf(tournament, i, entrants[i].score);
        }
        tournament_rebuild(tournament);
        while (sets < CHANGES) {
            expect_winner(tournament, entrants);
            const uint32_t i = (uint32_t)random_below(&random, count);
            entrants[i] = (Entrant){some_score(&random), sets++};
            tournament_set(tournament, i, entrants[i].score);
        }
    }
}
