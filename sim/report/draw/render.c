#include "report/draw/render.h"

#include "report/draw/gnuplot.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_PROCESSES = 4 };

/* One gnuplot process, with its share of the figures. */
typedef struct GnuplotProcess {
    GPtrArray *figures;
    double cost;
    GPid pid; /* 0 until it has started */
    int stderr_fd;
} GnuplotProcess;

/* In rows of pixels, as encoding the PNG is the largest part. */
static double estimate_cost(const Figure *figure)
{
    enum { PANEL_MARGINS = 100, POINTS_PER_ROW = 4 };
    double points = 0;
    for (const Panel *panel = figure->panels; panel < figure->panels + figure->panel_count; panel++)
        for (size_t i = 0; i < panel->series_count; i++)
            points += (double)panel->series_list[i].count;
    const double rows = (double)figure->panel_count / (double)figure->panels_per_row;
    return rows * (figure->panel_height + PANEL_MARGINS) + points / POINTS_PER_ROW;
}

static int by_descending_cost(gconstpointer a, gconstpointer b)
{
    const double first = estimate_cost(*(const Figure *const *)a);
    const double second = estimate_cost(*(const Figure *const *)b);
    return (first < second) - (first > second);
}

/* Longest-processing-time scheduling: the costliest figure first, each to the least loaded process,
 * so that all finish at about the same time. */
static void assign_figures(const GPtrArray *figures, GnuplotProcess *processes, size_t count)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_copy((GPtrArray *)figures, NULL, NULL);
    g_ptr_array_sort(sorted, by_descending_cost);
    for (guint i = 0; i < sorted->len; i++) {
        GnuplotProcess *least_loaded = processes;
        for (GnuplotProcess *process = processes; process < processes + count; process++)
            least_loaded = process->cost < least_loaded->cost ? process : least_loaded;
        g_ptr_array_add(least_loaded->figures, sorted->pdata[i]);
        least_loaded->cost += estimate_cost(sorted->pdata[i]);
    }
}

static bool start(GnuplotProcess *process, size_t number, const char *folder, GError **error)
{
    g_autofree char *found = g_find_program_in_path("gnuplot");
    if (!found)
        return FAIL(error, STATUS_MACHINE,
                    "gnuplot, which draws the pictures, is not on the PATH; install it, as with "
                    "'apt-get install gnuplot-nox'");
    g_autoptr(GString) script = g_string_new(NULL);
    for (guint i = 0; i < process->figures->len; i++)
        for (ImageFormat image_format = 0; image_format < IMAGE_FORMAT_COUNT; image_format++)
            gnuplot_append(script, process->figures->pdata[i], image_format);
    g_autofree char *name = g_strdup_printf("%zu.gnuplot", number);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    const char *arguments[] = {found, "--default-settings", name, NULL};
    return g_file_set_contents_full(path, script->str, (gssize)script->len,
                                    G_FILE_SET_CONTENTS_NONE, 0666, error) &&
           g_spawn_async_with_pipes(folder, (char **)arguments, NULL,
                                    G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_DO_NOT_REAP_CHILD, NULL,
                                    NULL, &process->pid, NULL, NULL, &process->stderr_fd, error);
}

/* Reads until the process closes its standard error, or an interrupt comes. */
static GString *read_stderr(const GnuplotProcess *process, const atomic_bool *interrupt)
{
    enum { POLL_TIMEOUT_MS = 100 };
    GString *errors = g_string_new(NULL);
    while (!atomic_load(interrupt)) {
        if (poll(&(struct pollfd){process->stderr_fd, POLLIN, 0}, 1, POLL_TIMEOUT_MS) <= 0)
            continue;
        char buffer[1024];
        const ssize_t length = read(process->stderr_fd, buffer, sizeof buffer);
        if (length <= 0)
            break;
        g_string_append_len(errors, buffer, length);
    }
    return errors;
}

static bool finish(const GnuplotProcess *process, const atomic_bool *interrupt, GError **error)
{
    g_autoptr(GString) errors = read_stderr(process, interrupt);
    if (atomic_load(interrupt))
        kill(process->pid, SIGKILL);
    int status = 0;
    waitpid(process->pid, &status, 0);
    close(process->stderr_fd);
    if (atomic_load(interrupt))
        return FAIL(error, STATUS_INTERRUPTED, "interrupted; no report was written");
    return status == 0 ||
           FAIL(error, STATUS_MACHINE,
                "gnuplot failed (%s); check that it has the svg and pngcairo terminals, and "
                "that the disk has room",
                g_strstrip(g_strdelimit(errors->str, "\n", ' ')));
}

bool render_images(const GPtrArray *figures, const char *folder, const atomic_bool *interrupt,
                   GError **error)
{
    const size_t count = MIN(MIN(g_get_num_processors(), MAX_PROCESSES), figures->len);
    GnuplotProcess processes[MAX_PROCESSES] = {0};
    for (size_t i = 0; i < count; i++)
        processes[i].figures = g_ptr_array_new();
    assign_figures(figures, processes, count);
    bool has_succeeded = true;
    for (size_t i = 0; has_succeeded && i < count; i++)
        has_succeeded = start(&processes[i], i, folder, error);
    for (const GnuplotProcess *process = processes; process < processes + count; process++) {
        if (process->pid != 0)
            has_succeeded &= finish(process, interrupt, has_succeeded ? error : NULL);
        g_ptr_array_unref(process->figures);
    }
    return has_succeeded;
}
