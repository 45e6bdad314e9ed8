#include "cli/output.h"
#include "cli/progress.h"
#include "cli/stored_runs.h"
#include "experiment/parts/parts.h"

static Status merge(const Command *command, char **arguments)
{
    g_auto(OutputOptions) options = {0};
    const GOptionEntry entries[] = {OUTPUT_OPTIONS(options), {0}};
    g_auto(GStrv) paths = command_parse(command, arguments, entries, 1, G_MAXUINT);
    if (!paths || !output_options_read(&options))
        return STATUS_BAD_INPUT;

    g_autoptr(GError) error = NULL;
    const int64_t id =
        merge_parts((const char *const *)paths, stored_path(options.db), interrupt_catch(), &error);
    g_autoptr(Results) results = id > 0 ? stored_open(options.db, &error) : NULL;
    return results ? output_run(results, id, &options) : command_fail(error);
}

const Command COMMAND_MERGE = {
    .name = "merge",
    .arguments = "DB...",
    .summary = "Gather the parts of one run, as made by 'run --part', into a whole run.",
    .examples = "  parallel herdsim run stampede --part {}/4 --db parts/{}.db ::: 1 2 3 4\n"
                "  herdsim merge parts/*.db\n",
    .run = merge,
};
