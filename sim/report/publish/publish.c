#include "report/publish/publish.h"

#include "report/charts/chart_list.h"
#include "report/draw/gnuplot.h"
#include "report/draw/render.h"
#include "report/page/page.h"
#include "report/publish/staging_dir.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#define REPORT_PAGE "report.html"

struct Report {
    ChartList *chart_list;
    GPtrArray *figures;
    GString *page;
    bool has_pictures;
};

Report *report_make(const VariantComparison *comparison)
{
    READ_AT_ONCE(comparison->results);
    Report *report = g_new(Report, 1);
    report->chart_list = chart_list_create(comparison);
    const GPtrArray *charts = report->chart_list->charts;
    report->figures = g_ptr_array_new();
    for (guint i = 0; i < charts->len; i++)
        g_ptr_array_add(report->figures,
                        (gpointer)figure_make(comparison->arena, charts->pdata[i]));
    report->page = page_make(report->chart_list, report->figures);
    g_autofree char *gnuplot = g_find_program_in_path("gnuplot");
    report->has_pictures = gnuplot != NULL;
    return report;
}

void report_destroy(Report *report)
{
    g_string_free(report->page, TRUE);
    g_ptr_array_unref(report->figures);
    chart_list_destroy(report->chart_list);
    g_free(report);
}

bool report_has_pictures(const Report *report)
{
    return report->has_pictures;
}

static GPtrArray *list_files(const Report *report)
{
    const GPtrArray *charts = report->chart_list->charts;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(names, g_strdup(REPORT_PAGE));
    for (guint i = 0; report->has_pictures && i < charts->len; i++)
        for (ImageFormat image_format = 0; image_format < IMAGE_FORMAT_COUNT; image_format++)
            g_ptr_array_add(names, g_strconcat(((const Chart *)charts->pdata[i])->name, ".",
                                               IMAGE_EXTENSIONS[image_format], NULL));
    return names;
}

static bool write_page(const GString *page, const char *staging, GError **error)
{
    g_autofree char *path = g_build_filename(staging, REPORT_PAGE, NULL);
    return g_file_set_contents_full(path, page->str, (gssize)page->len, G_FILE_SET_CONTENTS_NONE,
                                    0666, error);
}

static void remove_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_unlink(path);
}

static bool is_our_svg(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    return g_str_has_suffix(name, ".svg") && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
           g_file_get_contents(path, &text, NULL, NULL) && strstr(text, ">" SVG_NAME "<");
}

/* A chart left from another run would pass for one of this. Only those that the old page has are
 * taken, so a copy that the user made under another name stays. */
static void remove_old_pictures(const char *folder)
{
    g_autofree char *page_path = g_build_filename(folder, REPORT_PAGE, NULL);
    g_autofree char *page = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing || !g_file_get_contents(page_path, &page, NULL, NULL))
        return;
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *stem = g_strndup(name, strcspn(name, "."));
        g_autofree char *mention = g_strconcat("<figure id=\"chart-", stem, "\"", NULL);
        if (!strstr(page, mention) || !is_our_svg(folder, name))
            continue;
        for (ImageFormat image_format = 0; image_format < IMAGE_FORMAT_COUNT; image_format++) {
            g_autofree char *file = g_strconcat(stem, ".", IMAGE_EXTENSIONS[image_format], NULL);
            remove_file(folder, file);
        }
    }
}

static bool check_files(const GPtrArray *names, const char *staging, const char *folder,
                        GError **error)
{
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *made = g_build_filename(staging, name, NULL);
        g_autofree char *target = g_build_filename(folder, name, NULL);
        GStatBuf status;
        if (g_stat(made, &status) != 0 || status.st_size == 0)
            return FAIL(error, STATUS_MACHINE,
                        "gnuplot did not draw %s; check that it works, and that the disk has room",
                        name);
        if (g_file_test(target, G_FILE_TEST_IS_DIR))
            return FAIL(error, STATUS_BAD_INPUT, "%s is a folder; move it, or use another --out",
                        target);
    }
    return true;
}

static bool move_files(const GPtrArray *names, const char *staging, const char *folder,
                       GError **error)
{
    remove_old_pictures(folder);
    /* Backwards, so that the page appears only once all else has. */
    for (guint i = names->len; i-- > 0;) {
        g_autofree char *from = g_build_filename(staging, names->pdata[i], NULL);
        g_autofree char *to = g_build_filename(folder, names->pdata[i], NULL);
        if (g_rename(from, to) != 0)
            return FAIL(error, STATUS_MACHINE, "%s: cannot write it (%s); use another --out", to,
                        g_strerror(errno));
    }
    return true;
}

GPtrArray *report_publish(const Report *report, const char *folder, const atomic_bool *interrupt,
                          GError **error)
{
    g_autoptr(StagingDir) staging = staging_dir_open(folder, error);
    g_autoptr(GPtrArray) names = list_files(report);
    const bool is_done = staging && write_page(report->page, staging->path, error) &&
                         (!report->has_pictures ||
                          render_images(report->figures, staging->path, interrupt, error)) &&
                         check_files(names, staging->path, folder, error) &&
                         move_files(names, staging->path, folder, error);
    return is_done ? g_steal_pointer(&names) : NULL;
}
