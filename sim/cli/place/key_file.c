#include "cli/place/key_file.h"

#include "base/error.h"
#include "trace/key_lines.h"

struct KeyFile {
    Input input;
};

KeyFile *key_file_open(const char *path, GError **error)
{
    g_autoptr(KeyFile) file = g_new(KeyFile, 1);
    if (input_open(&file->input, path) && input_start_text(&file->input))
        return g_steal_pointer(&file);
    (void)FAIL(error, STATUS_BAD_INPUT, "%s", file->input.problem);
    return NULL;
}

void key_file_close(KeyFile *file)
{
    input_close(&file->input);
    g_free(file);
}

const char *key_file_name(const KeyFile *file)
{
    return file->input.name;
}

size_t key_file_read(KeyFile *file, KeyText *keys, size_t max, GError **error)
{
    const size_t count = key_lines_read(&file->input, keys, max);
    if (!file->input.problem)
        return count;
    (void)FAIL(error, STATUS_BAD_INPUT, "%s", file->input.problem);
    return 0;
}
