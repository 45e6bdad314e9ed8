#include "support/process.h"
#include "support/scratch.h"

#include <sqlite3.h>

/* Writing is most of this run's time, and it takes several commits. */
#define RUN "\"$0\" run plan.yaml --db a.db"

static void write_plan(void)
{
    g_free(scratch_write("plan.yaml", "duration: 1s\nwindow: 2ms\nreplications: 2\n"
                                      "workloads: {w: {to: db, rate: 1000/s}}\n"
                                      "tiers: {db: {kind: store, nodes: 4, service_time: 1ms}}\n"
                                      "sweep: {seed: [1, 2, 3], db.workers: [1, 2, 3]}\n"
                                      "gates: [w.success == 100%]\n"));
    g_autoptr(Process) first = SHELL(RUN);
    expect_status(first, 0);
}

TestSuite(durability, .init = write_plan);

/* Every stored variant has all that it has in run 1, and a complete run has every variant. */
static void expect_whole(void)
{
    g_autoptr(Process) runs = HERDSIM("runs", "--db", "a.db");
    expect_status(runs, 0);
    expect_query("a.db", "PRAGMA integrity_check", "ok");
    expect_query("a.db", "SELECT count(*) FROM pragma_foreign_key_check", "0");
    expect_query("a.db",
                 "SELECT count(*) FROM runs r WHERE status = 'complete' AND "
                 "(SELECT count(verdict) FROM variants WHERE run = r.run) != 9",
                 "0");
    expect_query(
        "a.db",
        "SELECT max(n) FROM (SELECT count(DISTINCT size) n FROM (SELECT variant, "
        "(SELECT count(*) FROM series WHERE run = v.run AND variant = v.variant) || ' ' || "
        "(SELECT count(*) FROM samples WHERE run = v.run AND variant = v.variant) size "
        "FROM variants v JOIN runs USING (run) WHERE status != 'interrupted') GROUP BY variant)",
        "1");
}

Test(durability, a_kill_at_any_point_leaves_whole_runs)
{
    g_autoptr(Process) process = SHELL(
        "start=$(date +%s%N); " RUN "; whole=$(( ($(date +%s%N) - start) / 1000 )); RANDOM=1; "
        "for i in $(seq 8); do timeout -s KILL $(( whole * RANDOM / 32768 + 1 ))e-6 " RUN
        "; done; " RUN);
    expect_status(process, 0);
    expect_whole();
    expect_query("a.db", "SELECT status FROM runs ORDER BY run DESC", "complete");
}

Test(durability, an_interrupt_gives_no_verdict)
{
    /* Jobs in the background of a script ignore SIGINT, but herdsim sets its own handler. */
    g_autoptr(Process) process =
        SHELL(RUN " --set w.rate=10M/s --set db.service_time=0s --set replications=20 & "
                  "until \"$0\" runs --db a.db | grep -q running; do sleep 0.01; done; sleep 0.1; "
                  "kill -INT $!; wait $!");
    expect_status(process, 130);
    expect_whole();
    expect_query("a.db", "SELECT status FROM runs WHERE run = 2", "interrupted");
    expect_query("a.db", "SELECT count(verdict) FROM variants WHERE run = 2", "0");
}

Test(durability, a_full_disk_fails_the_run_and_spares_the_rest)
{
    g_autoptr(Process) process = SHELL("ulimit -f $(( $(stat -c %s a.db) * 3 / 2 / 1024 )); " RUN);
    expect_status(process, 3);
    expect_text(process->err, "a.db");
    expect_whole();
    expect_query("a.db", "SELECT group_concat(status) FROM runs", "complete,failed");
}

Test(durability, eight_processes_can_make_and_write_one_database)
{
    g_autoptr(Process) process =
        SHELL("rm a.db; for i in $(seq 8); do " RUN " > $i.out & done; wait; "
              "for i in $(seq 8); do grep -v '^Run ' $i.out | cksum; done | uniq | wc -l");
    cr_expect_str_empty(process->err);
    cr_expect_str_eq(process->out, "1\n");
    expect_whole();
    expect_query("a.db", "SELECT count(*) FROM runs WHERE status = 'complete'", "8");
}

Test(durability, a_read_only_database_can_be_read_but_not_written)
{
    /* Root ignores permissions, unless it gives up the right to. */
    g_autoptr(Process) process =
        SHELL("chmod a-w a.db .; trap 'chmod u+w .' EXIT; "
              "as=; [ $(id -u) = 0 ] && as='setpriv --bounding-set -dac_override'; "
              "$as \"$0\" runs --db a.db && $as " RUN);
    expect_status(process, 3);
    expect_text(process->out, "complete");
    expect_query("a.db", "SELECT count(*) FROM runs", "1");
}

static void expect_refused_untouched(const char *db, const char *sql, const char *cause)
{
    g_autofree char *path = scratch_path(db);
    sqlite3 *connection = NULL;
    sqlite3_open(path, &connection);
    cr_assert_eq(sqlite3_exec(connection, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(connection);
    const char *const commands[] = {"run plan.yaml", "runs", "delete 1"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *command = g_strdup_printf(
            "db=%s; cp $db before; \"$0\" %s --db $db; s=$?; cmp before $db && exit $s", db,
            commands[i]);
        g_autoptr(Process) process = SHELL(command);
        expect_status(process, 2);
        expect_text(process->err, cause);
    }
}

Test(durability, a_newer_format_or_a_foreign_database_is_refused_untouched)
{
    expect_refused_untouched("a.db", "PRAGMA user_version = 2", "upgrade herdsim");
    expect_refused_untouched("b.db", "CREATE TABLE runs (run); INSERT INTO runs VALUES (1)",
                             "not a herdsim database");
}

Test(durability, altered_tables_and_a_cut_file_are_not_blamed_on_the_disk)
{
    g_autoptr(Process) cut = SHELL("head -c 200000 a.db >b.db; \"$0\" compare --db b.db");
    expect_status(cut, 2);
    expect_text(cut->err, "b.db: this database is damaged or cut short");

    g_free(query("a.db", "ALTER TABLE runs DROP COLUMN file"));
    const char *const commands[] = {"\"$0\" compare --db a.db", "\"$0\" report --db a.db", RUN};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autoptr(Process) altered = SHELL(commands[i]);
        expect_status(altered, 2);
        expect_text(altered->err, "not as herdsim left them (no such column: file)");
    }
}

Test(durability, deleting_gives_the_space_back_and_takes_all_or_none)
{
    g_autoptr(Process) process =
        SHELL("one=$(stat -c %s a.db); " RUN "; " RUN " --part 1/2; " RUN "; "
              "\"$0\" delete 1 9 --db a.db; [ $? = 2 ] && "
              "\"$0\" delete 2 3 4 --db a.db && [ $(stat -c %s a.db) -le $one ]");
    expect_status(process, 0);
    expect_text(process->err, "no run 9");
    expect_query("a.db", "SELECT group_concat(run) FROM runs", "1");
    expect_whole();
}
