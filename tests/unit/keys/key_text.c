#include "keys/key_text.h"

#include <criterion/criterion.h>

static void expect_key(const KeySpace *space, uint64_t key, const char *expected)
{
    char buffer[KEY_TEXT_ROOM];
    const KeyText text = key_text(space, key, buffer);
    g_autofree char *actual = g_strndup(text.bytes, text.length);
    cr_expect_str_eq(actual, expected);
}

Test(key_text, comes_from_whichever_workload_gives_the_key_one)
{
    const KeysSpec plain = {.count = 200};
    const KeysSpec users = {.count = 100, .format = {"user:{}:x", 9, 5}};
    const ListedKey listed[] = {{5000, 1, "cart"}, {6000, 1, NULL}};
    const KeysSpec traced = {0};
    const Demand demands[] = {
        {.keys = &plain}, {.keys = &users}, {.keys = &traced, .listed = &(KeyList){listed, 2, 2}}};
    g_autoptr(Arena) arena = arena_create();
    const KeySpace space = key_space_make(arena, demands, G_N_ELEMENTS(demands));
    expect_key(&space, 0, "user:0:x");
    expect_key(&space, 42 | ABSENT_KEY, "user:~42:x");
    expect_key(&space, 150, "150");
    expect_key(&space, 5000, "cart");
    expect_key(&space, 6000, "6000");

    uint64_t position = 0;
    cr_expect_eq(key_space_key(&space, 201), 6000);
    cr_expect(key_space_find(&space, 5000, &position) && position == 200);
    cr_expect_not(key_space_find(&space, 200, &position));
}
