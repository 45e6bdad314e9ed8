#include "report/stage.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#define PREFIX ".unfinished-"

static void remove_stage(const char *path)
{
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        g_unlink(file);
    }
    g_rmdir(path);
}

static void remove_abandoned(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_pattern_match_simple(PREFIX "??????", name) &&
            !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            remove_stage(path);
    }
}

/* A lock ends with its process, so whoever gets one alone knows that no stage is in use. */
static int lock_and_tidy(const char *folder)
{
    const int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0)
        return lock;
    if (flock(lock, LOCK_EX | LOCK_NB) == 0)
        remove_abandoned(folder);
    flock(lock, LOCK_SH);
    return lock;
}

Stage *stage_open(const char *folder, GError **error)
{
    g_autoptr(Stage) stage = g_new(Stage, 1);
    *stage = (Stage){.folder = g_strdup(folder),
                     .made_folder = !g_file_test(folder, G_FILE_TEST_EXISTS),
                     .lock = -1};
    g_autofree char *path = g_build_filename(folder, PREFIX "XXXXXX", NULL);
    if (g_mkdir_with_parents(folder, 0777) == 0) {
        stage->lock = lock_and_tidy(folder);
        if (g_mkdtemp(path)) {
            stage->path = g_steal_pointer(&path);
            return g_steal_pointer(&stage);
        }
    }
    const int cause = errno;
    g_set_error(error, HERDSIM_ERROR, cause == ENOTDIR ? STATUS_BAD_INPUT : STATUS_MACHINE,
                "%s: cannot write there (%s); name a folder with --out", folder, g_strerror(cause));
    return NULL;
}

void stage_close(Stage *stage)
{
    if (stage->path)
        remove_stage(stage->path);
    if (stage->made_folder)
        g_rmdir(stage->folder);
    if (stage->lock >= 0)
        close(stage->lock);
    g_free(stage->path);
    g_free(stage->folder);
    g_free(stage);
}
