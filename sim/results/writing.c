#include "results/writing.h"

#include "results/connection.h"
#include <assert.h>

static void require_run(Results *results, int64_t run, Status status, const char *remedy)
{
    if (!sql_read_integer(results, "SELECT 1 FROM runs WHERE run = ?", DATA(INTEGER(run))) &&
        !results->error)
        g_set_error(&results->error, HERDSIM_ERROR, (int)status,
                    "%s: there is no run %" G_GINT64_FORMAT "; %s", results->path, run, remedy);
}

void results_begin_writing(Results *results, int64_t run)
{
    if (results->depth++ > 0)
        return;
    sql_script(results, "BEGIN IMMEDIATE");
    if (run > 0)
        require_run(results, run, STATUS_MACHINE, "it was deleted while it ran");
}

void results_end_writing(Results *results)
{
    assert(results->depth > 0);
    if (--results->depth > 0)
        return;
    connection_reserve_room(results);
    sql_end_transaction(results);
}

void results_describe_run(Results *results, int64_t run, const RunRecord *record, const char *file)
{
    sql_write(results, "UPDATE runs SET source = ?, baseline = ?, seed = ?, file = ? WHERE run = ?",
              DATA(TEXT(record->source), TEXT(record->baseline), INTEGER(record->seed), TEXT(file),
                   INTEGER(run)));
}

static void delete_rows(Results *results, const int64_t *runs, size_t count)
{
    results_begin_writing(results, 0);
    for (size_t i = 0; i < count; i++)
        require_run(results, runs[i], STATUS_BAD_INPUT, "'herdsim runs' lists them");
    for (size_t i = 0; i < count; i++)
        sql_write(results, "DELETE FROM runs WHERE run = ?", DATA(INTEGER(runs[i])));
    results_end_writing(results);
}

/* Deleting needs room for a journal, and shrinking for a copy as well. If the last step failed for
 * lack of it, this has those kept in memory and returns true. A crash while SQLite then writes
 * would damage the file, so it is the last resort, and the writes are held back until the commit.
 */
static bool retry_without_room(Results *results)
{
    if (!results->is_out_of_room)
        return false;
    results_forget_failure(results);
    sql_script(
        results,
        "PRAGMA journal_mode = MEMORY; PRAGMA temp_store = MEMORY; PRAGMA cache_spill = OFF");
    return true;
}

void results_delete_runs(Results *results, const int64_t *runs, size_t count)
{
    /* Only here, as the checks would slow every insert. */
    sql_script(results, "PRAGMA foreign_keys = ON");
    delete_rows(results, runs, count);
    if (retry_without_room(results))
        delete_rows(results, runs, count);
    if (results->error)
        return;
    sql_script(results, "VACUUM");
    if (retry_without_room(results))
        sql_script(results, "VACUUM");
    g_prefix_error(&results->error, "the runs are deleted, but the file could not shrink: ");
}
