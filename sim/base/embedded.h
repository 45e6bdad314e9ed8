/* Files that the build puts into the program, so that it needs no source tree. */
#pragma once

#include <stddef.h>

typedef struct EmbeddedFile {
    const char *name; /* NULL ends a list */
    const char *text; /* followed by a zero byte */
    size_t length;
} EmbeddedFile;
