#include "support/scratch.h"
#include "support/stored_runs.h"

#include <string.h>

static void collect_text(GMarkupParseContext *context, const char *text, gsize length, gpointer all,
                         GError **error)
{
    (void)context;
    (void)error;
    g_string_append_len(all, text, (gssize)length);
}

/* Fails unless it is well-formed XML. */
static char *svg_text(const char *name)
{
    g_autofree char *svg = read_output(name);
    cr_assert_not_null(svg, "%s is missing", name);
    GString *all = g_string_new(NULL);
    const GMarkupParser parser = {.text = collect_text};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, all, NULL);
    cr_expect(g_markup_parse_context_parse(context, svg, -1, NULL) &&
              g_markup_parse_context_end_parse(context, NULL));
    return g_string_free(all, FALSE);
}

static void expect_files(const char *expected)
{
    g_autoptr(Process) listing = SHELL("LC_ALL=C ls -A out | tr '\\n' ' '");
    cr_expect_str_eq(listing->out, expected, "%s", listing->out);
}

static const char ONE_STORE[] =
    "duration: 2s\nworkloads: {w: {to: s, rate: 10/s}}\ntiers: {s: {kind: store}}\n";

Test(report, draws_the_charts_that_the_scenario_calls_for)
{
    g_free(store_run(SMALL_STAMPEDE));
    g_autoptr(Process) process = HERDSIM("report", "--db", "r.db");
    expect_status(process, 0);
    cr_expect(g_str_has_prefix(process->out, "plots/small/report.html\n"));
    cr_expect_null(strstr(process->out, "outcomes"), "nothing fails");
    cr_expect_null(strstr(process->out, "nodes"), "each tier has one");
    g_autofree char *png = read_output("plots/small/latency-readers.png");
    cr_expect(g_str_has_prefix(png, "\x89PNG"));
    g_autofree char *text = svg_text("plots/small/load-db.svg");
    expect_text(text, "Requests (per second)");
    expect_text(text, "gate: db.peak_rate < 500/s");
}

Test(report, keeps_names_as_text_and_stays_in_plots)
{
    g_autofree char *scenario =
        g_strconcat(HOSTILE_NAMES, "gates: ['\"db''.imbalance < 5x']\n", NULL);
    g_free(store_run(scenario));
    g_autoptr(Process) process =
        SHELL("\"$0\" report --db r.db >list && mv plots/* out && find . -name made");
    expect_status(process, 0);
    cr_expect_str_empty(process->out);
    g_autofree char *bars = svg_text("out/db-imbalance.svg");
    for (const char *const *name = HOSTILE_VARIANTS; *name; name++)
        expect_text(bars, *name);
    g_autofree char *nodes = svg_text("out/heat-db.svg");
    expect_text(nodes, "<b>&amp;");
    expect_text(nodes, "100%s");
}

Test(report, names_that_look_like_xml_give_well_formed_svg)
{
    g_free(store_run(
        "duration: 2s\nreplications: 2\nworkloads: {w: {to: db, rate: 100/s}}\n"
        "tiers: {db: {kind: store, nodes: 2, service_time: 1ms}}\n"
        "variants: {'a]]>b': {}, '&#x0;': {}, '&#xyz': {}}\ngates: [db.requests < 900]\n"));
    g_autoptr(Process) process = HERDSIM("report", "--db", "r.db", "--out", "out");
    expect_status(process, 0);
    g_autofree char *text = svg_text("out/db-requests.svg");
    expect_text(text, "a]]>b");
    expect_text(text, "&#x0;");
    expect_text(text, "&#xyz");
    /* XML forbids this, though GLib's parser takes it. */
    g_autofree char *svg = read_output("out/db-requests.svg");
    cr_expect(!strstr(svg, "a]]>b"));
}

Test(report, removes_an_earlier_reports_pictures_and_nothing_else)
{
    g_free(store_run(SMALL_STAMPEDE));
    g_free(store_run(ONE_STORE));
    g_autoptr(Process) process =
        SHELL("\"$0\" report 1 --db r.db --out out && cp out/load-db.svg out/mine.svg && "
              "\"$0\" report 2 --db r.db --out out");
    expect_status(process, 0);
    expect_files("load-s.png load-s.svg mine.svg report.html ");
}

Test(report, leaves_nothing_half_written)
{
    g_free(store_run(ONE_STORE));
    g_autoptr(Process) unknown = HERDSIM("report", "7", "--db", "r.db", "--out", "out");
    expect_status(unknown, 2);
    expect_text(unknown->err, "there is no run '7'");
    g_autoptr(Process) foreign = HERDSIM("report", "--db", "scenario.yaml", "--out", "out");
    expect_status(foreign, 2);
    g_autofree char *out = scratch_path("out");
    cr_expect_not(g_file_test(out, G_FILE_TEST_EXISTS));

    g_free(
        scratch_write("gnuplot", "#!/bin/sh\necho part >load-s.svg; echo no cairo >&2; exit 1\n"));
    g_autoptr(Process) broken = SHELL("chmod +x gnuplot; mkdir out; echo old >out/report.html; "
                                      "PATH=$PWD \"$0\" report --db r.db --out out");
    expect_status(broken, 3);
    expect_text(broken->err, "no cairo");
    expect_files("report.html ");
    g_autofree char *old = read_output("out/report.html");
    cr_expect_str_eq(old, "old\n");
}

Test(report, an_interrupt_leaves_nothing_and_the_next_report_tidies_after_a_kill)
{
    g_free(store_run(ONE_STORE));
    /* It signals its parent, and then ends once that has gone or has killed it. */
    g_free(scratch_write(
        "gnuplot", "#!/bin/sh\nkill -$SIGNAL $PPID\nwhile kill -0 $PPID; do sleep 0.01; done\n"));
    g_autoptr(Process) stopped = SHELL("chmod +x gnuplot; SIGNAL=TERM PATH=$PWD:$PATH \"$0\" "
                                       "report --db r.db --out out; s=$?; [ ! -e out ] && exit $s");
    expect_status(stopped, 130);

    g_autoptr(Process) killed =
        SHELL("SIGNAL=KILL PATH=$PWD:$PATH \"$0\" report --db r.db --out out; ls -A out");
    expect_text(killed->out, ".unfinished-");
    /* The lock stands for another report that is still at work there. */
    g_autoptr(Process) beside =
        SHELL("flock -s out \"$0\" report --db r.db --out out && ls -A out");
    expect_text(beside->out, ".unfinished-");
    g_autoptr(Process) alone = HERDSIM("report", "--db", "r.db", "--out", "out");
    expect_status(alone, 0);
    expect_files("load-s.png load-s.svg report.html ");
}

Test(report, names_each_variants_own_nodes_and_draws_equal_panels_once)
{
    g_free(store_run(
        "duration: 2s\nworkloads: {w: {to: s, rate: 10/s}}\n"
        "tiers: {s: {kind: store, nodes: [ant, bee], placement: modulo, service_time: 1ms}}\n"
        "variants: {old: {}, new: {s.nodes: [cow, doe]}}\nshow: [s.spread]\n"));
    g_autoptr(Process) process = HERDSIM("report", "--db", "r.db", "--out", "out");
    expect_status(process, 0);
    g_autofree char *nodes = svg_text("out/nodes-s.svg");
    expect_text(nodes, "ant");
    expect_text(nodes, "doe");
    cr_expect_null(strstr(nodes, "every variant"));
    g_autofree char *load = svg_text("out/load-s.svg");
    expect_text(load, "every variant");
}

Test(rerun, repeats_only_the_variants_that_ran_and_notices_any_change)
{
    g_free(scratch_write("s.yaml", SMALL_STAMPEDE));
    g_autoptr(Process) same =
        SHELL("\"$0\" run s.yaml --db r.db --variant serve-stale --set seed=9 "
              "--set readers.arrivals=poisson >first && rm s.yaml && \"$0\" rerun 1 --db r.db");
    expect_status(same, 0);
    expect_text(same->out, "Run 2 came out the same as run 1");
    expect_query("r.db", "SELECT group_concat(variant) FROM variants WHERE run = 2", "serve-stale");

    g_free(query("r.db",
                 "UPDATE stored_samples SET value = value * (1 + 1e-15) WHERE replication = 2 AND "
                 "metric = (SELECT min(id) FROM stored_metrics WHERE name = 'readers.rate')"));
    g_autoptr(Process) changed = HERDSIM("rerun", "1", "--db", "r.db", "--format", "json");
    expect_status(changed, 1);
    expect_text(changed->err, "different from run 1 in 1 of");
    g_autoptr(json_t) json = process_json(changed);
    cr_expect(json_is_false(json_object_get(json, "same")));
}

Test(saved_queries, each_gives_rows)
{
    g_free(store_run(SMALL_STAMPEDE));
    g_free(store_run(SMALL_STAMPEDE));
    g_autoptr(GDir) folder = g_dir_open(HERDSIM_ROOT "/results", 0, NULL);
    size_t count = 0;
    for (const char *name; (name = g_dir_read_name(folder));) {
        if (!g_str_has_suffix(name, ".sql"))
            continue;
        g_autofree char *path = g_build_filename("results", name, NULL);
        g_autofree char *sql = checkout_read(path);
        g_autofree char *first = query("r.db", sql);
        cr_expect_not_null(first, "%s gives nothing", name);
        count++;
    }
    cr_expect_gt(count, 0);
}
