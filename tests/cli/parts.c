#include "support/process.h"
#include "support/scratch.h"

#include <sqlite3.h>

/* With a sweep, an event, notes, uneven replications and a variant that is overloaded. */
static void write_plan(void)
{
    g_free(scratch_write(
        "plan.yaml",
        "duration: 2s\nwindow: 100ms\nreplications: 3\n"
        "workloads: {w: {to: cache, rate: 2000/s, keys: {count: 500, zipf: 1}, timeout: 50ms}}\n"
        "tiers:\n  cache: {kind: cache, nodes: 2, ttl: 300ms, next: db}\n"
        "  db: {kind: store, nodes: 2, workers: 4, service_time: {exponential: 5ms}}\n"
        "events: {grow: {at: 1s, join: cache}}\n"
        "variants:\n  a: {}\n  b: {cache.coalesce: node, replications: 4}\n"
        "  swamped: {w.rate: 200k/s, db.service_time: 1s, limits.memory: 2MiB}\n"
        "sweep: {db.workers: [1, 8]}\ngates: [w.latency_p99 < 40ms]\n"));
}

TestSuite(parts, .init = write_plan);

static void expect_same_runs(const char *db)
{
    const char *const views[] = {"variants", "summary", "samples",    "series",
                                 "curves",   "gates",   "events",     "notes",
                                 "settings", "sweep",   "components", "edges"};
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
        g_autofree char *list = g_strdup_printf("SELECT group_concat('\"' || name || '\"') FROM "
                                                "pragma_table_info('%s') WHERE name != 'run'",
                                                views[i]);
        g_autofree char *columns = query(db, list);
        g_autofree char *sql =
            g_strdup_printf("SELECT count(*) > 0 AND total(balance != 0) = 0 FROM "
                            "(SELECT total(iif(run = 1, 1, -1)) balance FROM %s GROUP BY %s)",
                            views[i], columns);
        expect_query(db, sql, "1");
    }
}

Test(parts, merged_through_gnu_parallel_they_equal_the_single_run)
{
    g_autoptr(Process) single = HERDSIM("run", "plan.yaml", "--db", "all.db");
    g_autoptr(Process) merged = SHELL(
        "seq 7 | PARALLEL_HOME=. parallel -q --halt soon,fail=1 \"$0\" run plan.yaml --part {}/7 "
        "--db part-{}.db > log && \"$0\" merge $(ls -r part-*.db) --db all.db");
    expect_status(merged, single->status);
    expect_text(merged->out, "overloaded");
    expect_query(
        "all.db",
        "SELECT count(*) || count(DISTINCT source || baseline || seed || status) FROM runs", "21");
    expect_same_runs("all.db");
}

Test(parts, may_share_a_database_and_outnumber_the_replications)
{
    g_autoptr(Process) process =
        SHELL("set -- run plan.yaml --variant 'a, db.workers=8'; \"$0\" \"$@\" --db all.db; "
              "for i in 1 2 3 4; do \"$0\" \"$@\" --part $i/4 --db parts.db; done; "
              "\"$0\" merge parts.db --db all.db");
    cr_assert_leq(process->status, 1, "%s", process->err);
    expect_query("parts.db", "SELECT group_concat(status) FROM runs",
                 "part 1/4,part 2/4,part 3/4,part 4/4");
    expect_query("all.db", "SELECT count(*) FROM runs WHERE status = 'complete'", "2");
    expect_same_runs("all.db");
}

static void expect_merge_refused(const char *databases, const char *cause)
{
    g_autofree char *command = g_strdup_printf("\"$0\" merge %s --db out.db", databases);
    g_autoptr(Process) process = SHELL(command);
    expect_status(process, 2);
    expect_text(process->err, cause);
}

static void change(const char *db, const char *sql)
{
    g_autofree char *path = scratch_path(db);
    sqlite3 *connection = NULL;
    sqlite3_open(path, &connection);
    cr_assert_eq(sqlite3_exec(connection, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(connection);
}

Test(parts, merge_refuses_what_is_not_exactly_one_run)
{
    g_autoptr(Process) made = SHELL(
        "part() { \"$0\" run plan.yaml --variant a --part \"$@\"; }; part 1/2 --db 1.db; part 2/2 "
        "--db 2.db; "
        "part 2/3 --db third.db; part 2/2 --db seed.db --set seed=2; part 2/2 --db set.db --set "
        "cache.ttl=1s; "
        "part 2/2 --db chosen.db --variant b; for f in old killed damaged; do cp 2.db $f.db; done");
    expect_status(made, 0);
    change("old.db", "UPDATE runs SET version = '0.0.1'");
    change("killed.db", "UPDATE runs SET status = 'running'");
    change("damaged.db", "UPDATE stored_replications SET bytes = substr(bytes, 9)");
    expect_merge_refused("1.db", "missing part 2/2");
    expect_merge_refused("1.db killed.db", "killed.db: a finished part is missing");
    expect_merge_refused("1.db 2.db 1.db", "duplicate part: 1/2");
    expect_merge_refused("1.db third.db", "the number of parts");
    expect_merge_refused("1.db seed.db", "the seed");
    expect_merge_refused("1.db set.db", "the scenario or --set");
    expect_merge_refused("1.db chosen.db", "--variant");
    expect_merge_refused("1.db old.db", "0.0.1");
    expect_merge_refused("1.db plan.yaml", "not a herdsim database");
    g_autofree char *out = scratch_path("out.db");
    cr_expect(!g_file_test(out, G_FILE_TEST_EXISTS));
    expect_merge_refused("1.db damaged.db", "damaged.db: part 2 is damaged");
    expect_query("out.db", "SELECT status FROM runs", "failed");
}

Test(parts, merge_refuses_parts_that_played_different_traces)
{
    g_free(scratch_write("play.yaml", "replications: 2\ntiers: {db: {kind: store, nodes: 2}}\n"
                                      "workloads: {w: {to: db, trace: t.csv}}\n"));
    g_autoptr(Process) made = SHELL(
        "part() { printf 'time,key\\n0,1\\n1,%s\\n' $1 > t.csv; \"$0\" run play.yaml --part "
        "$2/2 --db $3.db; }; part 7 2 other && part 8 2 2 && part 8 1 1 && \"$0\" merge 1.db 2.db "
        "--db same.db");
    expect_status(made, 0);
    expect_merge_refused("1.db other.db", "other.db: mismatched part: part 2 played a trace");
    g_free(scratch_write("t.csv", "time,key\n0,1\n1,9\n"));
    expect_merge_refused("1.db 2.db", "1.db: mismatched part: part 1 played a trace");
}

Test(parts, a_part_must_be_one_of_its_count)
{
    const char *const bad[] = {"0/4", "5/4", "1/0", "2", "a/b", "1/2/3", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        g_autoptr(Process) process = HERDSIM("run", "plan.yaml", "--part", bad[i]);
        expect_status(process, 2);
    }
}

Test(parts, do_the_count_that_auto_starts_with_and_pool_their_percentiles)
{
    g_autoptr(Process) process =
        SHELL("set -- run plan.yaml --variant 'a, db.workers=8' --set replications=auto "
              "--set 'gates=[w.latency_p95 < 1s, db.wait_p99 < 1s]'; \"$0\" \"$@\" --db all.db; "
              "for i in 1 2 3; do \"$0\" \"$@\" --part $i/3 --db parts.db; done; "
              "\"$0\" merge parts.db --db all.db");
    expect_status(process, 0);
    expect_query("all.db", "SELECT min(replications) > 5 FROM variants", "1");
    expect_same_runs("all.db");
}
