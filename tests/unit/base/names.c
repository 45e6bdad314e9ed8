#include "base/names.h"

#include <criterion/criterion.h>

static const char *const NAMES[] = {"DB", "db", "Db", "db.eu", "cache"};

static const void *find_in_path(const char *path)
{
    return name_find_in_path(path, '.', NAMES, G_N_ELEMENTS(NAMES), sizeof *NAMES,
                             name_in_first_member);
}

Test(names, an_exact_match_wins_over_one_in_another_case)
{
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        cr_expect_eq(NAME_FIND(NAMES[i], NAMES, G_N_ELEMENTS(NAMES)), &NAMES[i]);
        cr_expect_eq(find_in_path(NAMES[i]), &NAMES[i]);
    }
    cr_expect_eq(NAME_FIND("CACHE", NAMES, G_N_ELEMENTS(NAMES)), &NAMES[4]);
    cr_expect_null(NAME_FIND("cach", NAMES, G_N_ELEMENTS(NAMES)));
}

Test(names, a_path_begins_with_the_longest_whole_name)
{
    cr_expect_eq(find_in_path("db.nodes"), &NAMES[1]);
    cr_expect_eq(find_in_path("DB.eu.nodes"), &NAMES[3]);
    cr_expect_eq(find_in_path("db.europe"), &NAMES[1]);
    cr_expect_null(find_in_path("caches.ttl"));
}
