#include "trace/census.h"

#include "keys/key_table.h"
#include "trace/stream.h"
#include "trace/survey.h"

#include <stdlib.h>

enum { BATCH = 128 };

typedef struct Counted {
    Record record;
    uint64_t requests;
    size_t text_at; /* in Census.texts; 0 for none */
} Counted;

typedef struct Census {
    Halt halt;
    Memory memory;
    KeyTable table;
    char *texts; /* each ended by a NUL */
    size_t texts_used;
    size_t texts_capacity;
} Census;

static Counted *entry_of(Census *census, uint64_t key)
{
    return key_table_at(&census->table, key_table_ensure(&census->table, key, 0));
}

static void name_key(void *context, uint64_t key, Text text)
{
    Census *census = context;
    Counted *entry = entry_of(census, key);
    if (entry->text_at > 0)
        return;
    entry->text_at = census->texts_used + 1;
    census->texts_used = entry->text_at + text.length;
    census->texts = memory_reserve(&census->memory, census->texts, &census->texts_capacity,
                                   census->texts_used, 1);
    memcpy(census->texts + entry->text_at, text.start, text.length);
}

static void count_rows(Census *census, const TraceRow *rows, size_t count)
{
    uint64_t keys[BATCH];
    for (size_t i = 0; i < count; i++)
        keys[i] = rows[i].key;
    key_table_prefetch(&census->table, keys, count);
    for (size_t i = 0; i < count; i++)
        entry_of(census, keys[i])->requests += rows[i].count;
}

static const KeyList *list_keys(Arena *arena, const Census *census)
{
    const KeyTable *table = &census->table;
    const char *texts =
        arena_adopt(arena, g_memdup2(census->texts, census->texts ? census->texts_used + 1 : 0));
    ListedKey *keys = ARENA_NEW(arena, ListedKey, table->count);
    KeyList *list = ARENA_NEW(arena, KeyList, 1);
    list->keys = keys;
    for (RecordId id = NO_RECORD; (id = key_table_next(table, id)) != NO_RECORD;) {
        const Counted *entry = key_table_at(table, id);
        /* A key is named as it is read, even if only by a row that is not played. */
        if (entry->requests == 0)
            continue;
        keys[list->count++] = (ListedKey){entry->record.key, entry->requests,
                                          entry->text_at > 0 ? texts + entry->text_at : NULL};
        list->requests += entry->requests;
    }
    qsort(keys, list->count, sizeof *keys, listed_key_compare);
    return list;
}

static bool count_all(Reader *reader, Census *census, TraceStream *stream, RowWatcher watcher)
{
    if (setjmp(census->halt.landing) != 0)
        return reader_fail(reader, (Location){.file = stream->file.input.name},
                           "listing the keys of this trace takes over %s; use part of it, or "
                           "raise 'limits.memory'",
                           unit_format(UNIT_BYTES, (double)census->memory.used).text);
    key_table_open(&census->table, &census->memory, sizeof(Counted));
    TraceBlock block;
    while ((block = trace_stream_read(stream)).count > 0) {
        for (size_t at = 0; at < block.count; at += BATCH)
            count_rows(census, block.rows + at, MIN(block.count - at, BATCH));
        if (watcher.watch)
            watcher.watch(watcher.context, block);
    }
    return !block.problem || trace_report(reader, block.problem);
}

const KeyList *trace_census(Reader *reader, Arena *arena, const TraceSpec *spec, uint64_t max_bytes,
                            RowWatcher watcher)
{
    g_autofree Census *census = g_new0(Census, 1);
    memory_open(&census->memory, &census->halt, max_bytes);
    g_autoptr(TraceStream) stream = trace_stream_open(spec);
    stream->file.namer = (KeyNamer){name_key, census};
    const KeyList *list =
        count_all(reader, census, stream, watcher) ? list_keys(arena, census) : NULL;
    memory_close(&census->memory);
    return list;
}
