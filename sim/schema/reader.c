#include "schema/reader.h"

#include "base/words.h"

#include <stdarg.h>
#include <string.h>

enum { MAX_PROBLEMS = 50, MAX_NAME_LENGTH = 200 };

static Reader *reader_new(GHashTable *memos)
{
    Reader *reader = g_new0(Reader, 1);
    reader->arena = arena_create();
    reader->problems = g_ptr_array_new_with_free_func(g_free);
    reader->memos = memos;
    return reader;
}

Reader *reader_create(void)
{
    Reader *reader = reader_new(g_hash_table_new(g_str_hash, g_str_equal));
    reader->memo_arena = reader->arena;
    return reader;
}

Reader *reader_create_child(const Reader *parent)
{
    Reader *reader = reader_new(g_hash_table_ref(parent->memos));
    reader->memo_arena = parent->memo_arena;
    return reader;
}

void reader_destroy(Reader *reader)
{
    arena_destroy(reader->arena);
    g_ptr_array_unref(reader->problems);
    g_hash_table_unref(reader->memos);
    g_free(reader);
}

bool reader_fail(Reader *reader, Location at, const char *format, ...)
{
    reader->failures++;
    if (reader->problems->len == MAX_PROBLEMS)
        return false;

    g_autoptr(GString) message = g_string_new(at.file);
    if (at.line > 0)
        g_string_append_printf(message, ":%u:%u", at.line, at.column);
    g_string_append(message, ": ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(message, format, arguments);
    va_end(arguments);

    /* Every variant reads the shared settings again, and would repeat their faults. */
    g_autofree char *problem = words_printable(message->str);
    if (!g_ptr_array_find_with_equal_func(reader->problems, problem, g_str_equal, NULL))
        g_ptr_array_add(reader->problems, g_steal_pointer(&problem));
    return false;
}

bool reader_unknown(Reader *reader, Location at, const char *noun, const char *word,
                    const GPtrArray *known)
{
    g_autofree char *remedy =
        reader->problems->len < MAX_PROBLEMS ? words_suggest(word, known) : g_strdup("");
    return reader_fail(reader, at, "unknown %s '%.200s'; %s", noun, word, remedy);
}

bool reader_check_name(Reader *reader, const Value *name)
{
    if (name->kind != VALUE_TEXT || name->text[0] == '\0')
        return reader_fail(reader, name->at, "a name is needed here; write one, such as 'db'");
    if (strlen(name->text) > MAX_NAME_LENGTH)
        return reader_fail(reader, name->at, "this name is over %d bytes long; shorten it",
                           MAX_NAME_LENGTH);
    g_autofree char *printable = words_printable(name->text);
    if (strcmp(printable, name->text) != 0)
        return reader_fail(reader, name->at, "the name '%s' has a control character; remove it",
                           name->text);
    return true;
}
