/* Keys, one a line, read as those of a trace with `format: keys` are, and in one pass. */
#pragma once

#include "keys/key_text.h"

typedef struct KeyFile KeyFile;

/* "-" is standard input. NULL after an error. */
KeyFile *key_file_open(const char *path, GError **error);
void key_file_close(KeyFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeyFile, key_file_close)

/* Up to `max` keys, which last until the next call. 0 at the end, or after an error. */
size_t key_file_read(KeyFile *file, KeyText *keys, size_t max, GError **error);

/* For messages. */
const char *key_file_name(const KeyFile *file);
