#include "cli/stored_runs.h"

const char *stored_path(const char *db)
{
    return db ? db : "results/herdsim.db";
}

Results *stored_open(const char *db, GError **error)
{
    return results_open(stored_path(db), ACCESS_READ, error);
}

static bool check_exists(Results *results, const char *name, int64_t id, GError **error)
{
    g_autoptr(Arena) arena = arena_create();
    const int64_t last = results_last_run(results);
    const bool exists = results_read_run_slice(results, arena, id, 0, 0) != NULL;
    if (!results_check(results, error))
        return false;
    if (last == 0)
        return FAIL(error, STATUS_BAD_INPUT,
                    "the database has no runs yet; make one with 'herdsim run'");
    return exists ||
           FAIL(error, STATUS_BAD_INPUT,
                "there is no run '%s'; give a number that 'herdsim runs' lists (the last is "
                "%" G_GINT64_FORMAT ")",
                name, last);
}

int64_t stored_find(Results *results, const char *name, GError **error)
{
    gint64 id = name ? 0 : results_last_run(results);
    if (name)
        g_ascii_string_to_signed(name, 10, 1, G_MAXINT64, &id, NULL);
    return check_exists(results, name, id, error) ? id : 0;
}

const RunRecord *stored_read(Results *results, Arena *arena, int64_t id, GError **error)
{
    const RunRecord *run = results_read_run(results, arena, id);
    if (!results_check(results, error))
        return NULL;
    if (run && run->variant_count > 0)
        return run;
    g_set_error(error, HERDSIM_ERROR, STATUS_BAD_INPUT,
                "run %" G_GINT64_FORMAT " has no results, as its status is '%s'; %s", id,
                run ? run->status : "deleted",
                run && g_str_has_prefix(run->status, "part")
                    ? "gather its parts with 'herdsim merge'"
                    : "choose another from 'herdsim runs'");
    return NULL;
}
