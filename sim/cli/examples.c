#include "base/words.h"
#include "cli/builtin.h"
#include "cli/command.h"
#include "report/format/terminal.h"
#include "scenario/yaml/yaml_read.h"

static void list_examples(void)
{
    enum { NAME_WIDTH = 24 };
    for (const EmbeddedFile *file = SCENARIO_FILES; file->name; file++) {
        g_autoptr(Reader) reader = reader_create();
        const Value *root =
            yaml_read(reader, (Location){.file = file->name}, file->text, file->length);
        const Value *description = value_get(root, "description");
        g_autofree char *name = builtin_name(file);
        g_autofree char *lead = g_strdup_printf("%-*s ", NAME_WIDTH, name);
        terminal_print_wrapped(stdout, lead, description ? description->text : "");
    }
}

static Status print_example(const char *name)
{
    const EmbeddedFile *example = builtin_find(name);
    if (example) {
        fputs(example->text, stdout);
        return STATUS_OK;
    }
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func(g_free);
    for (const EmbeddedFile *file = SCENARIO_FILES; file->name; file++)
        g_ptr_array_add(known, builtin_name(file));
    g_autofree char *remedy = words_suggest(name, known);
    return command_refuse("unknown example '%s'; %s", name, remedy);
}

static Status examples(const Command *command, char **arguments)
{
    g_auto(GStrv) names = command_parse(command, arguments, (GOptionEntry[]){{0}}, 0, 1);
    if (!names)
        return STATUS_BAD_INPUT;
    if (names[0])
        return print_example(names[0]);
    list_examples();
    return STATUS_OK;
}

const Command COMMAND_EXAMPLES = {
    .name = "examples",
    .arguments = "[NAME]",
    .summary = "List the built-in scenarios, or print one to start from.",
    .examples = "  herdsim examples\n  herdsim examples hot-shard > mine.yaml\n",
    .run = examples,
};
