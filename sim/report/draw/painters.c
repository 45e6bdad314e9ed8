#include "report/draw/painters.h"

#include "report/draw/gnuplot.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_PAINTERS = 4 };

/* One gnuplot process, with its share of the figures. */
typedef struct Painter {
    GPtrArray *figures;
    double effort;
    GPid pid; /* 0 until it has started */
    int complaints;
} Painter;

/* In rows of pixels, as encoding the PNG is the largest part. */
static double effort_of(const Figure *figure)
{
    enum { AROUND_A_SCENE = 100, DOTS_A_ROW = 4 };
    double dots = 0;
    for (const Scene *scene = figure->scenes; scene < figure->scenes + figure->scene_count; scene++)
        for (size_t i = 0; i < scene->stroke_count; i++)
            dots += (double)scene->strokes[i].count;
    const double rows = (double)figure->scene_count / (double)figure->scenes_abreast;
    return rows * (figure->scene_height + AROUND_A_SCENE) + dots / DOTS_A_ROW;
}

static int by_falling_effort(gconstpointer a, gconstpointer b)
{
    const double first = effort_of(*(const Figure *const *)a);
    const double second = effort_of(*(const Figure *const *)b);
    return (first < second) - (first > second);
}

/* The largest first, each to whoever has least, so that all finish together. */
static void share_out(const GPtrArray *figures, Painter *painters, size_t count)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_copy((GPtrArray *)figures, NULL, NULL);
    g_ptr_array_sort(sorted, by_falling_effort);
    for (guint i = 0; i < sorted->len; i++) {
        Painter *idlest = painters;
        for (Painter *painter = painters; painter < painters + count; painter++)
            idlest = painter->effort < idlest->effort ? painter : idlest;
        g_ptr_array_add(idlest->figures, sorted->pdata[i]);
        idlest->effort += effort_of(sorted->pdata[i]);
    }
}

static bool start(Painter *painter, size_t number, const char *folder, GError **error)
{
    g_autofree char *found = g_find_program_in_path("gnuplot");
    if (!found)
        return FAIL(error, STATUS_MACHINE,
                    "gnuplot, which draws the pictures, is not on the PATH; install it, as with "
                    "'apt-get install gnuplot-nox'");
    g_autoptr(GString) script = g_string_new(NULL);
    for (guint i = 0; i < painter->figures->len; i++)
        for (Picture picture = 0; picture < PICTURE_COUNT; picture++)
            gnuplot_append(script, painter->figures->pdata[i], picture);
    g_autofree char *name = g_strdup_printf("%zu.gnuplot", number);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    const char *arguments[] = {found, "--default-settings", name, NULL};
    return g_file_set_contents_full(path, script->str, (gssize)script->len,
                                    G_FILE_SET_CONTENTS_NONE, 0666, error) &&
           g_spawn_async_with_pipes(folder, (char **)arguments, NULL,
                                    G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_DO_NOT_REAP_CHILD, NULL,
                                    NULL, &painter->pid, NULL, NULL, &painter->complaints, error);
}

/* Until it has ended, or an interrupt has come. */
static GString *hear_out(const Painter *painter, const atomic_bool *interrupt)
{
    enum { PATIENCE_MS = 100 };
    GString *complaints = g_string_new(NULL);
    while (!atomic_load(interrupt)) {
        if (poll(&(struct pollfd){painter->complaints, POLLIN, 0}, 1, PATIENCE_MS) <= 0)
            continue;
        char buffer[1024];
        const ssize_t length = read(painter->complaints, buffer, sizeof buffer);
        if (length <= 0)
            break;
        g_string_append_len(complaints, buffer, length);
    }
    return complaints;
}

static bool finish(const Painter *painter, const atomic_bool *interrupt, GError **error)
{
    g_autoptr(GString) complaints = hear_out(painter, interrupt);
    if (atomic_load(interrupt))
        kill(painter->pid, SIGKILL);
    int status = 0;
    waitpid(painter->pid, &status, 0);
    close(painter->complaints);
    if (atomic_load(interrupt))
        return FAIL(error, STATUS_INTERRUPTED, "interrupted; no report was written");
    return status == 0 ||
           FAIL(error, STATUS_MACHINE,
                "gnuplot failed (%s); check that it has the svg and pngcairo terminals, and "
                "that the disk has room",
                g_strstrip(g_strdelimit(complaints->str, "\n", ' ')));
}

bool painters_draw(const GPtrArray *figures, const char *folder, const atomic_bool *interrupt,
                   GError **error)
{
    const size_t count = MIN(MIN(g_get_num_processors(), MAX_PAINTERS), figures->len);
    Painter painters[MAX_PAINTERS] = {0};
    for (size_t i = 0; i < count; i++)
        painters[i].figures = g_ptr_array_new();
    share_out(figures, painters, count);
    bool is_well = true;
    for (size_t i = 0; is_well && i < count; i++)
        is_well = start(&painters[i], i, folder, error);
    for (const Painter *painter = painters; painter < painters + count; painter++) {
        if (painter->pid != 0)
            is_well &= finish(painter, interrupt, is_well ? error : NULL);
        g_ptr_array_unref(painter->figures);
    }
    return is_well;
}
