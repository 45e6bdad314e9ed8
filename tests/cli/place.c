#include "support/process.h"
#include "support/scratch.h"

#include <inttypes.h>
#include <string.h>

static Process *list(const char *scheme, const char *nodes, const char *keys)
{
    g_autofree char *path = scratch_write("keys.txt", keys);
    return HERDSIM("place", "--scheme", scheme, "--nodes", nodes, "--list", path);
}

/* A key's token is exactly right if it goes to a node there, and not to one just before. */
static char *scheme_around(const GArray *tokens)
{
    GString *scheme = g_string_new("{scheme: cassandra, tokens: {");
    for (int before = 0; before < 2; before++) {
        g_string_append(scheme, before ? "], miss: [" : "hit: [");
        for (guint i = 0; i < tokens->len; i++)
            g_string_append_printf(scheme, "%" PRId64 ", ",
                                   g_array_index(tokens, int64_t, i) - before);
    }
    return g_string_free(g_string_append(scheme, "]}}"), FALSE);
}

static void expect_as_recorded(const char *recording)
{
    g_auto(GStrv) lines = g_strsplit(recording, "\n", -1);
    g_auto(GStrv) head = g_strsplit(lines[0], "\t", -1);
    const bool has_tokens = g_str_equal(head[1], "cassandra");
    g_autoptr(GString) keys = g_string_new(NULL);
    g_autoptr(GString) expected = g_string_new(NULL);
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (char **line = lines + 1; *line && **line; line++) {
        g_auto(GStrv) row = g_strsplit(*line, "\t", 2);
        g_string_append_printf(keys, "%s\n", row[0]);
        g_string_append_printf(expected, "%s\t%s\n", row[0], has_tokens ? "hit" : row[1]);
        g_array_append_vals(tokens, &(int64_t){g_ascii_strtoll(row[1], NULL, 10)}, 1);
    }
    cr_assert_gt(tokens->len, 30);
    g_autofree char *scheme = has_tokens ? scheme_around(tokens) : g_strdup(head[1]);
    g_autoptr(Process) process = list(scheme, head[2], keys->str);
    cr_expect_str_eq(process->out, expected->str, "unlike %s: %s", head[0], process->err);
}

Test(place, agrees_with_real_programs)
{
    g_autofree char *text = checkout_read("tests/cli/recorded/placements.tsv");
    g_auto(GStrv) cases = g_strsplit(text, "\n@\t", -1);
    cr_assert_eq(g_strv_length(cases), 1 + 11);
    for (char **recording = cases + 1; *recording; recording++)
        expect_as_recorded(*recording);
}

Test(place, line_ends_and_a_byte_order_mark_change_nothing)
{
    /* Long enough to cross the reader's buffer. */
    g_autoptr(GString) plain = g_string_new(NULL);
    g_autoptr(GString) marked = g_string_new("\xef\xbb\xbf");
    for (int i = 0; i < 40000; i++) {
        g_string_append_printf(plain, "key %d\n", i);
        g_string_append_printf(marked, "%skey %d", i == 0 ? "" : i % 100 ? "\r\n" : "\r\n\r\n", i);
    }
    g_autoptr(Process) expected = list("ketama", "a,b,c", plain->str);
    g_autoptr(Process) actual = list("ketama", "a,b,c", marked->str);
    expect_text(expected->out, "\nkey 39999\t");
    cr_expect(strcmp(actual->out, expected->out) == 0);
}

static double number(const json_t *object, const char *name)
{
    cr_assert(json_is_number(json_object_get(object, name)), "no %s", name);
    return json_number_value(json_object_get(object, name));
}

Test(place, says_what_moves_and_between_whom)
{
    g_autoptr(Process) process = SHELL("seq 0 19999 | \"$0\" place --scheme modulo,redis --nodes "
                                       "a,b,c,d --to e,a,b,c,d --format json");
    g_autoptr(json_t) answer = process_json(process);
    cr_expect_eq(number(answer, "keys"), 20000);
    const json_t *modulo = json_array_get(json_object_get(answer, "schemes"), 0);
    cr_expect_float_eq(number(modulo, "remap_fraction"), 0.8, 1e-12);
    cr_expect_float_eq(number(modulo, "remap_needless"), 0.6, 1e-12);
    cr_expect_eq(number(json_array_get(json_object_get(modulo, "nodes"), 4), "keys_after"), 4000);

    const json_t *moves =
        json_object_get(json_array_get(json_object_get(answer, "schemes"), 1), "moves");
    cr_assert_eq(json_array_size(moves), 4);
    for (size_t i = 0; i < 4; i++) {
        cr_expect_str_eq(json_string_value(json_object_get(json_array_get(moves, i), "to")), "e");
        cr_expect_float_eq(number(json_array_get(moves, i), "share"), 0.05, 0.005);
    }
}

Test(place, the_order_of_the_new_nodes_counts_where_it_would)
{
    g_autoptr(Process) process =
        SHELL("echo 0 | \"$0\" place --scheme modulo --nodes a,b --to b,a --list");
    cr_expect_str_eq(process->out, "0\ta\tb\n");
}

Test(place, bounds_the_keys_of_each_node)
{
    g_autoptr(Process) process =
        HERDSIM("place", "--scheme", "{scheme: bounded-load, vnodes: 1, factor: 1.1}", "--nodes",
                "10", "--keys", "10000", "--format", "json");
    g_autoptr(json_t) answer = process_json(process);
    cr_expect_float_eq(number(json_array_get(json_object_get(answer, "schemes"), 0), "imbalance"),
                       1.1, 0.0015);
}

Test(place, compares_schemes_on_synthetic_keys)
{
    g_autoptr(Process) process = HERDSIM("place", "--scheme", "ring,jump", "--scheme", "range",
                                         "--nodes", "4", "--keys", "1000");
    expect_status(process, 0);
    expect_text(process->out, "1,000 synthetic keys");
    expect_text(process->out, "\njump ");
    expect_text(process->out, "\nrange ");
}

Test(place, bad_input_is_explained)
{
    static const char *const cases[][2] = {
        {"--nodes a,b,a", "the node name 'a' is taken"},
        {"--nodes a,b=0", "must be above zero"},
        {"--nodes a --to ''", "leaves no node"},
        {"--scheme ring", "--nodes: "},
        {"--nodes 2 missing.txt", "missing.txt: cannot read this file"},
        {"--nodes 2 .", ".: cannot read this file"},
        {"--nodes 2 /dev/null", "there are no keys"},
        {"--nodes 2 <(printf '%30s\\nb\\0' a)", ":2:2: this is a zero byte"},
        {"--nodes 2 <(printf '%200000s' x)", "put one key or row on each line"},
        {"--nodes 2 --scheme two-choices", "does not go by key"},
        {"--nodes 2 --scheme range <(echo 1)", "give it --keys"},
        {"--nodes a,b,c --to a,c --scheme jump", "shifts 'c'"},
        {"--nodes a --scheme '{hash: none, tokens: {a: 1}}' <(echo x)", "no plain number"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *command = g_strconcat("\"$0\" place ", cases[i][0], NULL);
        g_autoptr(Process) process = SHELL(command);
        expect_status(process, 2);
        expect_text(process->err, cases[i][1]);
    }
}

Test(place, reads_keys_as_a_trace_does)
{
    g_autoptr(Process) process = SHELL(
        ("printf 'home\\rcart\\r' | \"$0\" place --nodes 1 --list - && "
         "printf '# keys\\n home page \\n   \\n#tag' | gzip | \"$0\" place --nodes 1 --list -"));
    expect_status(process, 0);
    cr_expect_str_eq(process->out, "home\t0\ncart\t0\nhome page\t0\n#tag\t0\n");
}
