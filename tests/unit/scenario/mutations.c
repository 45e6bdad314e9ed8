/* A quick, seeded stand-in for libFuzzer, which needs no build of its own. */
#include "support/readers.h"

#include <criterion/criterion.h>
#include <gsl/gsl_errno.h>
#include <string.h>

enum { MUTANTS = 1500, MAX_EDITS = 3, LONGEST_PIECE = 24 };

static const char *any_of(GRand *random, const GPtrArray *texts)
{
    return texts->pdata[g_rand_int_range(random, 0, (int)texts->len)];
}

static int up_to(GRand *random, size_t max)
{
    return g_rand_int_range(random, 0, (int)max + 1);
}

static void mutate(GRand *random, GString *text, const GPtrArray *seeds)
{
    static const char *const tokens[] = {"0", "-1", "1e308", "null", "{}", "[]", "&a ", "*a",  ": ",
                                         ",", ".",  "/",     "@",    "\"", "\n", "\t",  "\xff"};
    const int at = up_to(random, text->len);
    const char *other = any_of(random, seeds);
    other += up_to(random, strlen(other));
    if (g_rand_boolean(random))
        g_string_erase(text, at, up_to(random, MIN(text->len - (size_t)at, LONGEST_PIECE)));
    else if (g_rand_boolean(random))
        g_string_insert(text, at, tokens[up_to(random, G_N_ELEMENTS(tokens) - 1)]);
    else
        g_string_insert_len(text, at, other, up_to(random, MIN(strlen(other), LONGEST_PIECE)));
}

/* The targets hold the assertions. */
Test(mutations, every_reader_accepts_soundly_or_refuses_with_a_place)
{
    gsl_set_error_handler_off();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (const FuzzTarget *target = FUZZ_TARGETS; target->name; target++) {
        g_autoptr(GPtrArray) seeds = g_ptr_array_new_with_free_func(g_free);
        target->add_seeds(seeds);
        for (int i = 0; i < MUTANTS; i++) {
            g_autoptr(GString) text = g_string_new(any_of(random, seeds));
            for (int edits = 1 + up_to(random, MAX_EDITS - 1); edits > 0; edits--)
                mutate(random, text, seeds);
            target->read(text->str, text->len);
        }
    }
}
