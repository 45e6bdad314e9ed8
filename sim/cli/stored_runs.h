/* Finds and reads the stored runs that the command line names. */
#pragma once

#include "cli/command.h"
#include "results/results.h"

/* `db` is what --db gave, or NULL for the default. */
const char *stored_path(const char *db);
Results *stored_open(const char *db, GError **error);

/* `name` is a run's number, or NULL for the last. 0 with an error if there is no such run. */
int64_t stored_find(Results *results, const char *name, GError **error);

/* NULL with an error for a run that has no variant to show. */
const RunRecord *stored_read(Results *results, Arena *arena, int64_t id, GError **error);
