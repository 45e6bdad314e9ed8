/* The scenarios that are built into the program. */
#pragma once

#include "base/embedded.h"

/* Named as in scenarios/, in order. */
extern const EmbeddedFile SCENARIO_FILES[];

/* The file's name without ".yaml", for the caller to g_free. */
char *builtin_name(const EmbeddedFile *file);

/* The scenario of that name, or NULL. */
const EmbeddedFile *builtin_find(const char *name);
