#include "base/words.h"
#include "cli/progress.h"
#include "cli/stored_runs.h"
#include "report/publish/publish.h"
#include "report/study/study.h"

/* A scenario's name is any text, and must not lead out of plots/. */
static char *default_folder(const RunRecord *run)
{
    enum { MAX_NAME_LENGTH = 60 };
    g_autofree char *printable = words_printable(run->scenario);
    g_autofree char *name =
        g_utf8_substring(printable, 0, MIN(g_utf8_strlen(printable, -1), MAX_NAME_LENGTH));
    for (char *at = name; *at; at++)
        if (g_ascii_ispunct(*at) ? *at != '_' && (*at != '.' || at == name) : *at == ' ')
            *at = '-';
    return g_build_filename("plots", *name ? name : "unnamed", NULL);
}

/* A sweep's table and charts query the database themselves, so the rest of the report needs only
 * the first points. */
static const RunRecord *read_for_report(Results *results, Arena *arena, int64_t id, GError **error)
{
    enum { POINTS = 100 };
    const Study *study = study_find(results, arena, id);
    const RunRecord *run = study && study->sweep ? sweep_beginning(study->sweep, POINTS) : NULL;
    return run ? run : stored_read(results, arena, id, error);
}

static Status write_report(Results *results, int64_t id, const char *out)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Arena) arena = arena_create();
    const RunRecord *run = read_for_report(results, arena, id, &error);
    if (!run)
        return command_fail(error);
    const VariantComparison comparison = comparison_make(results, arena, run);
    g_autoptr(Report) report = report_make(&comparison);
    if (!results_check(results, &error))
        return command_fail(error);
    g_autofree char *folder = out ? g_strdup(out) : default_folder(run);
    g_autoptr(GPtrArray) files = report_publish(report, folder, interrupt_catch(), &error);
    if (!files)
        return command_fail(error);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *path = g_build_filename(folder, files->pdata[i], NULL);
        g_autofree char *printable = words_printable(path);
        puts(printable);
    }
    if (!report_has_pictures(report))
        fputs("herdsim: the page has every chart, but the SVG and PNG pictures need gnuplot; "
              "install it, as with 'apt-get install gnuplot-nox'\n",
              stderr);
    return STATUS_OK;
}

static Status report_run(const Command *command, char **arguments)
{
    g_autofree char *db = NULL;
    g_autofree char *out = NULL;
    const GOptionEntry options[] = {
        OPTION_TEXT("out", &out, "The folder to write to (plots/SCENARIO)", "DIR"),
        OPTION_DB(&db),
        {0}};
    g_auto(GStrv) names = command_parse(command, arguments, options, 0, 1);
    if (!names)
        return STATUS_BAD_INPUT;
    if (out && !*out)
        return command_refuse("--out is empty; name a folder");

    g_autoptr(GError) error = NULL;
    g_autoptr(Results) results = stored_open(db, &error);
    const int64_t id = results ? stored_find(results, names[0], &error) : 0;
    return id > 0 ? write_report(results, id, out) : command_fail(error);
}

const Command COMMAND_REPORT = {
    .name = "report",
    .arguments = "[RUN]",
    .summary = "Write a stored run (the last) as report.html, and each chart as SVG and PNG.",
    .examples = "  herdsim report\n  herdsim report 3 --out review\n",
    .run = report_run,
};
