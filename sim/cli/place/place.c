#include "cli/command.h"
#include "cli/place/print.h"
#include "trace/formats/key_lines.h"

#include <assert.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct PlaceRun {
    const PlaceQuery *query;
    InputFile *file; /* keys, one on each line; NULL for synthetic keys */
    bool file_is_named;
    bool lists_owners;
    Format format;
    Halt halt;
    Memory memory;
    PlacementCensus **censuses;
    bool needs_numbers;
} PlaceRun;

static bool check_numbers(const PlaceRun *run, const KeyText *keys, size_t count, GError **error)
{
    const Scheme *key_range_scheme = run->query->key_range_scheme;
    if (key_range_scheme && (run->file || run->query->keys.demands->keys->format.text))
        return FAIL(error, STATUS_BAD_INPUT,
                    "'%s' placement divides key numbers that it knows beforehand; give it --keys "
                    "COUNT alone",
                    key_range_scheme->name);
    for (size_t i = 0; i < count; i++)
        if (!key_text_as_number(keys[i], &(uint64_t){0}))
            return FAIL(error, STATUS_BAD_INPUT,
                        "the key '%.*s' is no plain number, as 'hash: none' needs; use a scheme "
                        "that hashes",
                        (int)MIN(keys[i].length, 80), keys[i].bytes);
    return true;
}

static bool add_keys(PlaceRun *run, const KeyText *keys, size_t count, GError **error)
{
    if (run->needs_numbers && !check_numbers(run, keys, count, error))
        return false;
    for (size_t i = 0; i < run->query->scheme_count; i++)
        census_add(run->censuses[i], keys, count);
    if (run->lists_owners)
        place_print_owners(run->query, run->censuses, keys, count, isatty(STDOUT_FILENO));
    return !ferror(stdout);
}

static void add_synthetic_keys(PlaceRun *run, GError **error)
{
    const KeySpace *space = &run->query->keys;
    char buffers[OWNERS_BATCH][KEY_TEXT_ROOM];
    KeyText keys[OWNERS_BATCH];
    for (uint64_t first = 0; first < space->key_count; first += OWNERS_BATCH) {
        const size_t count = MIN(space->key_count - first, OWNERS_BATCH);
        for (size_t i = 0; i < count; i++)
            keys[i] = key_text(space, first + i, buffers[i]);
        if (!add_keys(run, keys, count, error))
            return;
    }
}

static void add_file_keys(PlaceRun *run, GError **error)
{
    KeyText keys[OWNERS_BATCH];
    size_t count = 0;
    do
        count = key_lines_read(run->file, keys, OWNERS_BATCH);
    while (!run->file->problem && count > 0 && add_keys(run, keys, count, error));
    if (run->file->problem)
        (void)FAIL(error, STATUS_BAD_INPUT, "%s", run->file->problem);
}

static void open_censuses(PlaceRun *run)
{
    const PlaceQuery *query = run->query;
    run->censuses = MEMORY_NEW(&run->memory, PlacementCensus *, query->scheme_count);
    for (size_t i = 0; i < query->scheme_count; i++) {
        run->censuses[i] = census_open(&run->memory, &query->plan, &query->schemes[i].spec);
        run->needs_numbers |= run->censuses[i]->placements[SIDE_BEFORE]->keeps_order;
    }
}

static void place_keys(PlaceRun *run, GError **error)
{
    open_censuses(run);
    if (run->file)
        add_file_keys(run, error);
    const bool is_synthetic = !*error && run->censuses[0]->keys == 0;
    if (is_synthetic && run->file_is_named) {
        assert(run->file);
        (void)FAIL(error, STATUS_BAD_INPUT, "there are no keys in '%s'; put one on each line",
                   run->file->name);
    } else if (is_synthetic) {
        run->file = NULL;
        add_synthetic_keys(run, error);
    }
    if (!*error && !run->lists_owners)
        place_print_summary(run->query, run->censuses, run->file ? run->file->name : NULL,
                            run->format);
}

static void place_keys_within_memory(PlaceRun *run, GError **error)
{
    static const atomic_bool NEVER = false;
    run->halt.interrupt = &NEVER;
    memory_open(&run->memory, &run->halt, SIZE_MAX);
    if (setjmp(run->halt.landing) == 0)
        place_keys(run, error);
    else
        (void)FAIL(error, STATUS_MACHINE, "out of memory; use fewer nodes or points");
    memory_close(&run->memory);
}

static bool input_is_redirected(void)
{
    struct stat status;
    return fstat(STDIN_FILENO, &status) == 0 &&
           (S_ISFIFO(status.st_mode) || S_ISREG(status.st_mode));
}

static Status run_query(PlaceOptions *options, PlaceRun *run)
{
    g_autoptr(Reader) reader = reader_create();
    run->query = place_query_read(reader, options);
    if (!run->query)
        return command_report_problems(reader);

    const char *path = options->file;
    if (!path && !options->keys && !options->key_format && input_is_redirected())
        path = "-";
    g_autoptr(GError) error = NULL;
    InputFile file;
    if (path && !(input_open(&file, path) && input_start_text(&file)))
        (void)FAIL(&error, STATUS_BAD_INPUT, "%s", file.problem);
    run->file = path ? &file : NULL;
    run->file_is_named = options->file != NULL;
    if (!error)
        place_keys_within_memory(run, &error);
    run->file = NULL;
    if (path)
        input_close(&file);
    return error ? command_fail(error) : STATUS_OK;
}

static void options_clear(PlaceOptions *options)
{
    g_strfreev(options->schemes);
    g_free(options->nodes);
    g_free(options->to);
    g_free(options->keys);
    g_free(options->key_format);
    g_free(options->seed);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PlaceOptions, options_clear)

static Status place(const Command *command, char **arguments)
{
    g_auto(PlaceOptions) options = {0};
    g_autofree char *format_name = NULL;
    gboolean lists_owners = FALSE;
    const GOptionEntry entries[] = {
        OPTION_LIST("scheme", &options.schemes,
                    "As a tier's placement (ring); several are compared", "SCHEME,..."),
        OPTION_TEXT("nodes", &options.nodes, "Names, with any weights, or a count", "A,B=2,C"),
        OPTION_TEXT("to", &options.to, "The nodes after a change, to see what moves", "NODES"),
        OPTION_FLAG("list", &lists_owners, "Print KEY<tab>NODE for each key instead"),
        OPTION_TEXT("keys", &options.keys, "How many synthetic keys, without a file (1M)", "COUNT"),
        OPTION_TEXT("key-format", &options.key_format, "Their text, as user:{}", "TEXT"),
        OPTION_TEXT("seed", &options.seed, "For layouts that are drawn at random (1)", "N"),
        OPTION_FORMAT(&format_name),
        {0},
    };
    g_auto(GStrv) files = command_parse(command, arguments, entries, 0, 1);
    PlaceRun run = {.lists_owners = lists_owners};
    if (!files || !command_read_format(format_name, &run.format))
        return STATUS_BAD_INPUT;
    if (lists_owners && format_name)
        return command_refuse(
            "--list prints tab-separated lines, whatever --format says; remove one");
    options.file = files[0];
    return run_query(&options, &run);
}

const Command COMMAND_PLACE = {
    .name = "place",
    .arguments = "--nodes NODES [KEYS_FILE]",
    .summary = "Show how keys spread over nodes, and what a change of nodes moves.",
    .examples = "  herdsim place --scheme ring,jump,maglev,modulo --nodes 10 --to 11\n"
                "  herdsim place --scheme '{scheme: ring, vnodes: 16}' --nodes A,B=2,C --to A,B=2\n"
                "  herdsim place --scheme ketama --nodes mc1:11211,mc2:11211 --list keys.txt\n"
                "  redis-cli --scan | herdsim place --scheme redis --nodes 3 --to 4\n",
    .run = place,
};
