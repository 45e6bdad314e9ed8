/* A database of each format that has been released must stay readable. See tests/formats/freeze. */
#include "support/process.h"
#include "support/scratch.h"

#include <sqlite3.h>

/* Returns the path of a new database with the frozen contents. */
static char *thaw(const char *name)
{
    g_autofree char *script = checkout_read("tests/formats/1.sql");
    char *path = scratch_path(name);
    sqlite3 *connection = NULL;
    sqlite3_open(path, &connection);
    cr_assert_eq(sqlite3_exec(connection, script, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(connection);
    return path;
}

Test(old_formats, reading_format_1_does_not_change_it)
{
    g_autofree char *path = thaw("old.db");
    g_autoptr(Process) compare = HERDSIM("compare", "--db", path);
    expect_text(compare->out, "slowed");
    expect_query("old.db", "PRAGMA user_version", "1");
}

Test(old_formats, format_1_is_migrated_whole_when_a_run_is_added)
{
    g_autofree char *path = thaw("old.db");
    g_autoptr(Process) before = HERDSIM("compare", "1", "--format", "json", "--db", path);
    g_autoptr(Process) run =
        HERDSIM("run", HERDSIM_ROOT "/tests/formats/frozen.yaml", "--db", path);
    expect_status(run, 0);
    expect_query("old.db",
                 "SELECT group_concat(mean) FROM summary "
                 "WHERE variant = 'slowed' AND metric = 'readers.requests'",
                 "20.0,20.0");
    expect_query("old.db", "PRAGMA user_version", "2");
    expect_query("old.db", "SELECT group_concat(DISTINCT run) FROM series", "1,2");
    expect_query("old.db", "SELECT group_concat(DISTINCT run) FROM first_series", "2");
    g_autoptr(Process) after = HERDSIM("compare", "1", "--format", "json", "--db", path);
    cr_assert_str_eq(after->out, before->out);
}
