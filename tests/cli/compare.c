#include "report/format/text.h"
#include "support/stored_runs.h"

#include <string.h>

/* As expect_text, but for where lines break and how columns are padded. */
static void expect_words(const char *text, const char *words)
{
    g_autoptr(GRegex) spaces = g_regex_new("\\s+", 0, 0, NULL);
    g_autofree char *flat = g_regex_replace_literal(spaces, text, -1, 0, " ", 0, NULL);
    expect_text(flat, words);
}

static void expect_fit(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        cr_expect_leq(text_width(*line), 100, "%s", *line);
    cr_expect_null(strchr(text, '\033'));
}

/* Stores a run, and returns all that the terminal can say of it. */
static char *run_verbosely(const char *scenario)
{
    g_free(store_run(scenario));
    g_autoptr(Process) process = HERDSIM("compare", "--db", "r.db", "--verbose");
    return g_strdup(process->out);
}

static void expect_brief(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    cr_expect_leq(g_strv_length(lines) - 1, 40, "%s", text);
    cr_expect_null(strstr(text, "vs baseline"), "%s", text);
    cr_expect_null(strstr(text, "What happened"), "%s", text);
    expect_text(text, "'herdsim report'");
    expect_fit(text);
}

Test(compare, prints_what_run_did_in_brief)
{
    g_autofree char *ran = store_run(SMALL_STAMPEDE);
    g_autoptr(Process) process = HERDSIM("compare", "--db", "r.db");
    expect_status(process, 0);
    cr_expect_str_eq(process->out, ran);
    expect_brief(ran);
    /* One fetch in a window of 100ms is 10/s. */
    expect_words(ran, "db.peak_rate (100ms) 1,000/s 10/s 10/s");
    expect_words(ran, "▁▁▁▁▁▁▁▁▁▁█▁▁▁▁");
    expect_words(ran, "serve-stale passes every gate; plain and single-flight fail.");
    expect_words(ran, "but also raises the expired answers of 'cache' (0% → 1.3");
    expect_words(ran, "plain and single-flight miss readers.worst_p99 < 50ms (");
    g_free(store_run(SMALL_STAMPEDE));
    g_autoptr(Process) older = HERDSIM("compare", "1", "--db", "r.db");
    expect_words(older->out, "'herdsim report 1'");
}

Test(compare, adds_the_differences_and_the_account_when_verbose_and_in_markdown)
{
    g_autofree char *verbose = run_verbosely(SMALL_STAMPEDE);
    expect_fit(verbose);
    expect_words(verbose, "1,000/s 10/s 10/s vs baseline baseline -990/s -990/s");
    /* 200ms of 1,000 reads a second is 200 fetches. */
    expect_words(verbose, "What happened in replication 1 plain: 10s to 10.2s Entries expire");
    expect_words(verbose, "herds of up to 20");
    g_autoptr(Process) markdown = HERDSIM("compare", "--db", "r.db", "--format", "markdown");
    expect_text(markdown->out, "vs baseline");
    expect_text(markdown->out, "- 10s to 10.2s: Entries expire");
}

Test(compare, the_example_of_the_readme_has_no_note)
{
    g_autoptr(Process) process = HERDSIM("run", "stampede", "--set", "duration=110s");
    expect_text(process->out, "Decision");
    cr_expect_null(strstr(process->out, "Notes"), "%s", process->out);
}

#define QUEUE                                                                                      \
    "duration: 20s\nworkloads: {w: {to: DB, rate: 500/s, timeout: 100ms}}\n"                       \
    "tiers: {db: {kind: store, nodes: 2, placement: modulo, workers: 1, service_time: 1ms}}\n"

Test(compare, six_variants_fit_in_forty_lines_with_their_gates)
{
    g_autofree char *ran = store_run(
        QUEUE
        "replications: 3\ngates: [w.success > 99%, w.latency_p99 < 5ms, db.queue_max < 50]\n"
        "events: {limp: {at: 5s, slow: db/1, by: 2x, for: 3s}}\n"
        "variants: {one-worker: {}, two-workers: {db.workers: 2}, many-workers: {db.workers: 9},"
        " slow-service: {db.service_time: 3ms}, short-queue: {db.queue: 1}, retries: {w.retry: "
        "{attempts: 3}}}\n");
    expect_brief(ran);
    expect_words(ran, "db.queue_max < 50 ");
    expect_words(ran, "w.latency_p99 ");
}

Test(compare, always_shows_a_note_that_bears_on_a_verdict)
{
    g_autofree char *ran = store_run(QUEUE "replications: 3\ngates: [w.latency_mean < 1s]\n"
                                           "variants: {a: {db.workers: unlimited}, b: {}}\n");
    expect_words(ran, "a: The latency gate rests on 'db' having unlimited workers");
    cr_expect_null(strstr(ran, "Poisson noise"), "%s", ran);
    g_autoptr(Process) verbose = HERDSIM("compare", "--db", "r.db", "--verbose");
    expect_words(verbose->out, "Poisson noise");
}

Test(compare, says_when_there_is_no_clear_difference)
{
    g_autofree char *ran =
        run_verbosely(QUEUE "variants: {a: {}, b: {db.queue: 1000}}\ngates: [w.success > 99%]\n");
    expect_words(ran, "Against a, b makes no clear difference");
    expect_words(ran, "a and b: throughout Nothing stands out");
    expect_words(ran, "db.rate over time");
}

Test(compare, tells_which_node_saturated_and_whether_it_recovered)
{
    g_autofree char *ran =
        run_verbosely(QUEUE "events: {limp: {at: 5s, slow: db/1, by: 8x, for: 3s}}\n"
                            "variants: {heals: {}, stays: {limp.for: null}}\n");
    const char *stays = strstr(ran, "stays:\n");
    cr_assert_not_null(stays, "%s", ran);
    g_autofree char *heals = g_strndup(ran, (size_t)(stays - ran));
    expect_words(heals, "s 'db/1' is saturated");
    expect_words(heals, "'w' recovers");
    expect_words(stays, "5s to the end 'db/1' is saturated");
    expect_words(stays, "overall 'w' does not recover");
}

Test(compare, claims_no_more_than_lower_bounds_allow)
{
    g_autofree char *ran =
        run_verbosely(QUEUE "variants: {slow: {db.service_time: 1s}, "
                            "slower: {db.service_time: 2s, w.timeout: 50ms}, quick: {}}\n"
                            "show: [w.latency_p50]\n");
    expect_words(ran, "w.latency_p50 ≥100ms ≥50ms 1");
    expect_words(ran, "vs baseline baseline unknown ≤-99");
}

Test(compare, across_runs_shows_the_settings_that_differ)
{
    g_free(store_run(QUEUE));
    g_free(store_run(QUEUE "seed: 2\nwindow: 2s\n"));
    g_autoptr(Process) process = HERDSIM("compare", "1", "2", "--db", "r.db", "--verbose");
    expect_status(process, 0);
    expect_words(process->out, "1:base 2:base seed - 2 window - 2s w.success");
    expect_words(process->out, " (2s) vs baseline");
    g_autoptr(Process) unknown = HERDSIM("compare", "1", "last", "--db", "r.db");
    expect_status(unknown, 2);
    cr_expect_str_empty(unknown->out);
}

Test(compare, uses_every_replication_of_runs_that_share_no_seed)
{
    g_free(store_run(QUEUE "show: [w.requests]\nreplications: 2\n"));
    g_free(store_run(QUEUE "show: [w.requests]\nreplications: 3\nseed: 2\n"));
    /* 10 and 14 against 21, 22 and 26: the error is √(4 + 7/3), with 2.14 degrees of freedom. */
    g_free(query("r.db",
                 "UPDATE stored_metrics SET mean = 11 * variant + 1 WHERE name = 'w.requests'"));
    g_free(
        query("r.db",
              "UPDATE stored_samples SET value = (SELECT json_extract('[[10, 14], [21, 22, 26]]', "
              "printf('$[%d][%d]', variant - 1, replication - 1)) FROM stored_metrics WHERE id = "
              "metric)"));
    g_autoptr(Process) process = HERDSIM("compare", "1", "2", "--db", "r.db", "--verbose");
    expect_words(process->out, "vs baseline baseline +11 ±10");
}

Test(compare, counts_a_broken_promise_as_a_cost)
{
    g_autofree char *ran = store_run(
        "duration: 2s\nworkloads: {w: {to: db, rate: 500/s, keys: {count: 1}, write_share: 30%}}\n"
        "tiers: {db: {kind: raft, nodes: 3, first_leader: 0, network: {exponential: 2ms}}}\n"
        "variants: {safe: {}, local: {db.read_policy: local}}\ngates: [w.success > 50%]\n");
    expect_words(ran, "lowers the linearizable runs of 'db' (200 of 200 → 0 of 200)");
}

Test(compare, calls_no_variant_best_at_what_it_has_no_value_for)
{
    g_autofree char *ran = run_verbosely(
        QUEUE "events: {limp: {at: 5s, slow: db/1, by: 8x, for: 3s}}\n"
              "variants: {brief: {limp.for: 1s}, long: {}, never: {limp.for: null}}\n");
    expect_words(ran, "brief does best on the recovery time of 'w'");
    expect_words(ran, "the chance of recovery for 'w' (100 of 100 → 0 of 100)");
}

Test(compare, calls_no_variant_best_for_being_noisy)
{
    g_free(store_run(QUEUE "replications: 2\nvariants: {quick: {}, slow: {db.service_time: 1.1ms}, "
                           "noisy: {db.service_time: 1.5ms}}\n"));
    g_free(query("r.db", "UPDATE stored_samples SET value = value * replication WHERE metric = "
                         "(SELECT max(id) FROM stored_metrics WHERE name = 'w.latency_mean')"));
    g_autoptr(Process) process = HERDSIM("compare", "--db", "r.db", "--verbose");
    expect_words(process->out, "quick does best on the mean latency of 'w'");
}

Test(compare, gives_no_verdict_on_an_unfinished_run)
{
    g_free(store_run(SMALL_STAMPEDE));
    g_free(query("r.db", "UPDATE runs SET status = 'interrupted'"));
    g_free(query("r.db", "UPDATE stored_variants SET verdict = NULL"));
    g_autoptr(Process) process = HERDSIM("compare", "--db", "r.db");
    expect_words(process->out, "Decision plain, single-flight and serve-stale have no verdict");
}

Test(compare, fits_twenty_long_names)
{
    g_autoptr(GString) scenario = g_string_new(QUEUE "replications: 2\nvariants:\n");
    for (int i = 1; i <= 20; i++)
        g_string_append_printf(scenario, "  v%02d-%s: {db.workers: %d}\n", i,
                               i % 5 ? "x" : "とても長い名前のバリアントとても長い名前", i);
    g_autofree char *ran = store_run(scenario->str);
    expect_fit(ran);
    expect_text(ran, "v19-x");
}

Test(compare, uses_colour_only_on_a_terminal_that_allows_it)
{
    g_free(store_run(SMALL_STAMPEDE));
    g_autoptr(Process) coloured =
        SHELL("TERM=xterm NO_COLOR= script -qc \"'$0' compare --db r.db\" /dev/null </dev/null");
    expect_text(coloured->out, "\033[32mpass\033[0m");
    g_autoptr(Process) plain =
        SHELL("TERM=xterm NO_COLOR=1 script -qc \"'$0' compare --db r.db\" /dev/null </dev/null");
    expect_text(plain->out, "pass");
    cr_expect_null(strchr(plain->out, '\033'));
}

Test(compare, keeps_names_as_text_in_every_format)
{
    g_autofree char *table = store_run(HOSTILE_NAMES);
    expect_fit(table);
    g_autoptr(Process) csv = HERDSIM("compare", "--db", "r.db", "--format", "csv");
    cr_expect(
        g_str_has_prefix(csv->out, "run,scenario,variant,verdict,metric,unit,mean,low,high,"));
    expect_text(csv->out, ",'=1+2,,\"`touch made`.amplification\",factor,1,1,1,0,,,\n");
    expect_text(csv->out, ",\"a\"\",b'\\n\",,");
    g_autoptr(Process) markdown = HERDSIM("compare", "--db", "r.db", "--format", "markdown");
    expect_text(markdown->out,
                "| \\</script>\\<script>alert(1)\\</script> | \\`touch made\\`\\|\\*a\\* |");
    g_autoptr(Process) runs = HERDSIM("runs", "--db", "r.db", "--format", "markdown");
    expect_text(runs->out, "| 1 | ../\\</title>");
}

Test(listings, check_and_runs_say_the_same_in_every_format)
{
    g_free(store_run(SMALL_STAMPEDE));
    g_autoptr(Process) csv = HERDSIM("check", "scenario.yaml", "--format", "csv");
    expect_text(csv->out,
                "file,scenario,variants,replications,requests,memory,memory_a_job,setup_steps\n"
                "scenario.yaml,small,3,9,");
    g_autoptr(Process) markdown = HERDSIM("check", "scenario.yaml", "--format", "markdown");
    expect_text(markdown->out, "| scenario.yaml | small | 3 | 9 |");
    g_autoptr(Process) json = HERDSIM("check", "scenario.yaml", "--format", "json");
    expect_words(json->out, "\"variants\": 3, \"replications\": 9,");
    g_autoptr(Process) runs = HERDSIM("runs", "--db", "r.db", "--format", "json");
    expect_words(runs->out, "\"variants\": 3, \"passed\": 1, \"as_expected\": true");
}
