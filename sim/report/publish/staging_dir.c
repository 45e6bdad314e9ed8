#include "report/publish/staging_dir.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#define PREFIX ".unfinished-"

static void remove_staging_dir(const char *path)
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
            remove_staging_dir(path);
    }
}

/* A lock ends with its process, so a process that gets the exclusive lock knows that no staging
 * directory is in use. */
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

StagingDir *staging_dir_open(const char *folder, GError **error)
{
    g_autoptr(StagingDir) staging = g_new(StagingDir, 1);
    *staging = (StagingDir){.folder = g_strdup(folder),
                            .made_folder = !g_file_test(folder, G_FILE_TEST_EXISTS),
                            .lock = -1};
    g_autofree char *path = g_build_filename(folder, PREFIX "XXXXXX", NULL);
    if (g_mkdir_with_parents(folder, 0777) == 0) {
        staging->lock = lock_and_tidy(folder);
        if (g_mkdtemp(path)) {
            staging->path = g_steal_pointer(&path);
            return g_steal_pointer(&staging);
        }
    }
    const int cause = errno;
    g_set_error(error, HERDSIM_ERROR, cause == ENOTDIR ? STATUS_BAD_INPUT : STATUS_MACHINE,
                "%s: cannot write there (%s); name a folder with --out", folder, g_strerror(cause));
    return NULL;
}

void staging_dir_close(StagingDir *staging)
{
    if (staging->path)
        remove_staging_dir(staging->path);
    if (staging->made_folder)
        g_rmdir(staging->folder);
    if (staging->lock >= 0)
        close(staging->lock);
    g_free(staging->path);
    g_free(staging->folder);
    g_free(staging);
}
