/* What must hold of each reader, whatever bytes it is given. A breach aborts. These serve both
 * libFuzzer (tests/fuzz) and the quick seeded run among the unit tests. */
#pragma once

#include "schema/reader.h"

typedef struct FuzzTarget {
    const char *name; /* NULL ends the list */
    /* A zero byte follows the `length` bytes. */
    void (*read)(const char *bytes, size_t length);
    /* Adds valid inputs to start from, as text for the array to g_free. */
    void (*add_seeds)(GPtrArray *seeds);
} FuzzTarget;

extern const FuzzTarget FUZZ_TARGETS[];

/* Adds copies of texts that end with NULL. */
void fuzz_add_seeds(GPtrArray *seeds, const char *const *texts);

/* A refusal says where, and is safe to print. */
void fuzz_check_problems(const Reader *reader);
