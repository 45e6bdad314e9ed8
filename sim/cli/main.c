#include "base/words.h"
#include "cli/command.h"
#include "cli/progress.h"

#include <errno.h>
#include <gsl/gsl_errno.h>
#include <locale.h>
#include <stdlib.h>

static void print_usage(FILE *out)
{
    fputs("herdsim simulates caches, shards and queues under load, and compares mitigations.\n\n"
          "Usage: herdsim COMMAND [OPTION]...\n\n",
          out);
    for (const Command *const *command = COMMANDS; *command; command++)
        fprintf(out, "  %-10s %s\n", (*command)->name, (*command)->summary);
    fputs("\nTry 'herdsim run stampede'. 'herdsim COMMAND --help' gives a command's options.\n",
          out);
}

static Status refuse_command(const char *name)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const Command *const *command = COMMANDS; *command; command++)
        g_ptr_array_add(known, (gpointer)(*command)->name);
    g_autofree char *remedy = words_suggest(name, known);
    return command_refuse("unknown command '%s'; %s", name, remedy);
}

static Status dispatch(char **arguments)
{
    const char *name = arguments[0];
    if (name && g_str_equal(name, "help") && arguments[1] && arguments[1][0] != '-' &&
        !g_str_equal(arguments[1], "help"))
        return dispatch((char *[]){arguments[1], (char *)"--help", NULL});
    if (!name || g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, name)) {
        print_usage(name ? stdout : stderr);
        return name ? STATUS_OK : STATUS_BAD_INPUT;
    }
    if (g_str_equal(name, "--version")) {
        puts("herdsim " HERDSIM_VERSION);
        return STATUS_OK;
    }
    const Command *command = registry_find(COMMANDS, name);
    return command ? command->run(command, arguments) : refuse_command(name);
}

/* GLib would abort when it cannot get memory. An unfinished run is never shown as complete. */
static void end_on_fatal_error(const char *domain, GLogLevelFlags level, const char *message,
                               void *unused)
{
    (void)domain, (void)level, (void)unused;
    fprintf(stderr,
            "herdsim: the machine has run short (%s); make the run smaller, or use fewer --jobs\n",
            message);
    _Exit(STATUS_MACHINE);
}

int main(int count, char **arguments)
{
    /* Only the character set, for GLib's help: numbers are written one way everywhere. */
    (void)setlocale(LC_CTYPE, ""); /* NOLINT(concurrency-mt-unsafe): no threads yet */
    /* GSL then answers NaN for what it cannot compute, where it would otherwise abort. */
    gsl_set_error_handler_off();
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION,
                      end_on_fatal_error, NULL);
    progress_observe_results();
    const Status status = dispatch(arguments + (count > 0));
    if (fflush(stdout) == 0 && !ferror(stdout))
        return (int)status;
    fprintf(stderr, "herdsim: cannot write the output (%s)\n", g_strerror(errno));
    return STATUS_MACHINE;
}
