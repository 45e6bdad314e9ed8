#include "cli/reference/pages.h"
#include "cli/reference/usage.h"

/* Prints a line of text, escaped so that roff finds no requests in it and keeps hyphens and quotes
 * as typed. */
static void print_text(const char *text)
{
    fputs("\\&", stdout);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        if (character == '-')
            fputs("\\-", stdout);
        else if (character == '\\')
            fputs("\\e", stdout);
        else if (character == '\'')
            fputs("\\(aq", stdout);
        else if (character == '\n')
            fputs(at[1] ? "\n\\&" : "", stdout);
        else if (character > 0x7f)
            printf("\\[u%04X]", character);
        else
            putchar(*at);
    }
    putchar('\n');
}

static void print_entry(const char *term, const char *meaning)
{
    puts(".TP\n.B");
    print_text(term);
    print_text(meaning);
}

static void print_usage(Arena *arena, const Usage *usage)
{
    const Command *command = usage->command;
    puts(".SS");
    print_text(arena_printf(arena, "herdsim %s %s", command->name,
                            usage->topic ? usage->topic : command->arguments));
    if (!usage->topic)
        print_text(command->summary);
    for (const GOptionEntry *option = usage->options; option->long_name; option++)
        print_entry(usage_option(arena, option), option->description);
    if (usage->topic)
        return;
    puts(".PP\n.EX");
    print_text(command->examples);
    puts(".EE");
}

void page_man(void)
{
    puts(".TH HERDSIM 1 \"\" \"herdsim " HERDSIM_VERSION "\" \"User Commands\"\n.nh\n.ad l\n"
         ".SH NAME\nherdsim \\- simulate caches, shards and queues under load\n"
         ".SH SYNOPSIS\n.B herdsim\n.IR COMMAND \" [\" OPTION \"]... [\" ARGUMENT ]...\n.br\n"
         ".B herdsim\n.BR \\-\\-help \" | \" \\-\\-version\n"
         ".SH DESCRIPTION\n"
         "A scenario is a YAML file of workloads, tiers, events, variants and gates.\n"
         "herdsim simulates every request of each variant, and prints them side by side with\n"
         "confidence intervals and a verdict.");
    for (const char *const *paragraph = USAGE_CONVENTIONS; *paragraph; paragraph++) {
        puts(".PP");
        print_text(*paragraph);
    }
    puts(".SH COMMANDS");
    g_autoptr(Arena) arena = arena_create();
    for (const Usage *usage = usage_list(arena); usage->command; usage++)
        print_usage(arena, usage);
    puts(".SH EXIT STATUS");
    for (const ExitStatus *row = EXIT_STATUSES; row->meaning; row++)
        print_entry(arena_printf(arena, "%d", (int)row->status), row->meaning);
    puts(".SH SEE ALSO\nThe manual in share/doc/herdsim, below the prefix of the installation.\n"
         "Start with tutorial.md.");
}
