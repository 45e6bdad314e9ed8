#include "cli/run_options.h"

enum { MAX_JOBS = 4096 };

bool run_options_read(RunOptions *options)
{
    guint64 jobs = 0;
    if (options->jobs_text &&
        !g_ascii_string_to_unsigned(options->jobs_text, 10, 1, MAX_JOBS, &jobs, NULL)) {
        command_refuse("--jobs %s is not a count of threads; give one from 1 to %d",
                       options->jobs_text, MAX_JOBS);
        return false;
    }
    options->jobs = (unsigned)jobs;
    return output_options_read(&options->output);
}

void run_options_clear(RunOptions *options)
{
    g_strfreev(options->assignments);
    g_strfreev(options->variants);
    output_options_clear(&options->output);
    g_free(options->jobs_text);
}
