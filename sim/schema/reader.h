/* The context for reading users' input: where results are allocated, and what was wrong. */
#pragma once

#include "schema/value.h"

typedef struct Reader {
    Arena *arena;
    GPtrArray *problems; /* "file:line:column: cause; remedy", each once */
    size_t failures;     /* repeats included, so that a caller can tell whether its part failed */
    /* What is too costly to work out for each variant, by a text that names it. */
    GHashTable *memos;
    Arena *memo_arena; /* holds their names and values */
} Reader;

Reader *reader_create(void);
/* One that shares the memos of `parent`, and so must not outlive it. */
Reader *reader_create_child(const Reader *parent);
void reader_destroy(Reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reader, reader_destroy)

/* Records a problem, and returns false for the caller to pass on. */
bool reader_fail(Reader *reader, Location at, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Records that `word` is no known `noun`, with the nearest of `known` or else a list of them. */
bool reader_unknown(Reader *reader, Location at, const char *noun, const char *word,
                    const GPtrArray *known);

/* Whether `name` can name a component, node, phase or variant. */
bool reader_check_name(Reader *reader, const Value *name);
