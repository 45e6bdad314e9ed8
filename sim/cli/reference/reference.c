#include "base/names.h"
#include "cli/command.h"
#include "cli/reference/pages.h"

typedef struct ReferencePage {
    const char *name;
    void (*print)(void);
} ReferencePage;

static const ReferencePage PAGES[] = {
    {"settings", page_settings}, {"metrics", page_metrics}, {"commands", page_commands},
    {"schema", page_schema},     {"man", page_man},         {"bash", page_bash},
    {"zsh", page_zsh},
};

static Status reference(const Command *command, char **arguments)
{
    g_auto(GStrv) names = command_parse(command, arguments, (GOptionEntry[]){{0}}, 1, 1);
    if (!names)
        return STATUS_BAD_INPUT;
    const ReferencePage *page = NAME_FIND(names[0], PAGES, G_N_ELEMENTS(PAGES));
    if (!page)
        return command_refuse("unknown page '%s'; use one of %s", names[0], command->arguments);
    page->print();
    return STATUS_OK;
}

const Command COMMAND_REFERENCE = {
    .name = "reference",
    .arguments = "settings|metrics|commands|schema|man|bash|zsh",
    .summary = "Print a reference page, the JSON Schema, the man page or a shell's completion.",
    .examples = "  herdsim reference settings\n"
                "  herdsim reference schema > herdsim.schema.json\n",
    .run = reference,
};
