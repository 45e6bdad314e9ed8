#include "cli/progress.h"
#include "cli/stored_runs.h"
#include "results/writing.h"

static Status delete_runs(const Command *command, char **arguments)
{
    g_autofree char *db = NULL;
    const GOptionEntry options[] = {OPTION_DB(&db), {0}};
    g_auto(GStrv) names = command_parse(command, arguments, options, 1, G_MAXUINT);
    if (!names)
        return STATUS_BAD_INPUT;
    const guint count = g_strv_length(names);
    g_autofree gint64 *runs = g_new(gint64, count);
    for (guint i = 0; i < count; i++)
        if (!g_ascii_string_to_signed(names[i], 10, 1, G_MAXINT64, &runs[i], NULL))
            return command_refuse("'%s' is not the number of a run; 'herdsim runs' lists them",
                                  names[i]);

    /* On a full disk, stopping halfway would damage the file. Ctrl-C still ends a wait. */
    interrupt_catch();
    g_autoptr(GError) error = NULL;
    g_autoptr(Results) results = stored_open(db, &error);
    if (results)
        results_delete_runs(results, runs, count);
    return results && results_check(results, &error) ? STATUS_OK : command_fail(error);
}

const Command COMMAND_DELETE = {
    .name = "delete",
    .arguments = "RUN...",
    .summary = "Delete runs from the database, and give their space back.",
    .examples = "  herdsim delete 3 4 7\n",
    .run = delete_runs,
};
