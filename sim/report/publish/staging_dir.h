/* A hidden folder inside another, for files that must not be seen until all of them are made. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct StagingDir {
    char *path;
    char *folder;
    bool made_folder;
    int lock; /* on the folder, shared by all who have a stage in it */
} StagingDir;

/* Makes `folder` if need be, and removes the stages that killed processes left there. */
StagingDir *staging_dir_open(const char *folder, GError **error);

/* Removes it with what it still holds, and the folder too if that was made for nothing. */
void staging_dir_close(StagingDir *staging);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StagingDir, staging_dir_close)
