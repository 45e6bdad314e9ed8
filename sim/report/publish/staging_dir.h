/* A staging directory: a hidden folder inside the target folder, in which files are made before
 * they are renamed into place. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct StagingDir {
    char *path;
    char *folder;
    bool made_folder;
    int lock; /* on `folder`, shared by every process that is staging files in it */
} StagingDir;

/* Makes `folder` if need be, and removes the staging directories that killed processes left
 * there. */
StagingDir *staging_dir_open(const char *folder, GError **error);

/* Removes it with what it still holds, and the folder too if that was made for nothing. */
void staging_dir_close(StagingDir *staging);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StagingDir, staging_dir_close)
