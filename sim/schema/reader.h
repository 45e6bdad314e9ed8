/* The context for reading users' input. It owns the memory of what is read, and collects the
 * problems that are found, so that one attempt can report several. */
#pragma once

#include "schema/value.h"

typedef struct Reader {
    Arena *arena;
    GPtrArray *problems; /* "file:line:column: cause; remedy", each once */
    size_t failures;     /* repeats included, so that a caller can tell whether its part failed */
    /* Memoized results that are too costly to compute again for each variant, such as a trace's
     * survey. The key is a text that describes the computation. */
    GHashTable *memos;
    Arena *memo_arena; /* holds their names and values */
} Reader;

Reader *reader_create(void);
/* Creates a reader with its own arena and problems. It shares the memos of `parent`, and so must
 * not outlive it. */
Reader *reader_create_child(const Reader *parent);
void reader_destroy(Reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reader, reader_destroy)

/* Records a problem, and returns false for the caller to pass on. */
bool reader_fail(Reader *reader, Location at, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Records that `word` is an unknown `noun`. The message suggests the closest of `known`, or lists
 * them. */
bool reader_unknown(Reader *reader, Location at, const char *noun, const char *word,
                    const GPtrArray *known);

/* Whether `name` can name a component, node, phase or variant. */
bool reader_check_name(Reader *reader, const Value *name);
