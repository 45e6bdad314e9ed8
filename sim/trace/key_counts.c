#include "trace/key_counts.h"

#include "keys/key_table.h"
#include "trace/stream.h"
#include "trace/survey.h"

#include <stdlib.h>

enum { BATCH = 128 };

typedef struct KeyCount {
    Record record;
    uint64_t requests;
    size_t text_at; /* in KeyCounter.texts; 0 for none */
} KeyCount;

typedef struct KeyCounter {
    Halt halt;
    Memory memory;
    KeyTable table;
    char *texts; /* each ended by a NUL */
    size_t texts_used;
    size_t texts_capacity;
} KeyCounter;

static KeyCount *entry_of(KeyCounter *counter, uint64_t key)
{
    return key_table_at(&counter->table, key_table_ensure(&counter->table, key, 0));
}

static void name_key(void *context, uint64_t key, Text text)
{
    KeyCounter *counter = context;
    KeyCount *entry = entry_of(counter, key);
    if (entry->text_at > 0)
        return;
    entry->text_at = counter->texts_used + 1;
    counter->texts_used = entry->text_at + text.length;
    counter->texts = memory_reserve(&counter->memory, counter->texts, &counter->texts_capacity,
                                    counter->texts_used, 1);
    memcpy(counter->texts + entry->text_at, text.start, text.length);
}

static void count_rows(KeyCounter *counter, const TraceRow *rows, size_t count)
{
    uint64_t keys[BATCH];
    for (size_t i = 0; i < count; i++)
        keys[i] = rows[i].key;
    key_table_prefetch(&counter->table, keys, count);
    for (size_t i = 0; i < count; i++)
        entry_of(counter, keys[i])->requests += rows[i].count;
}

static const KeyList *list_keys(Arena *arena, const KeyCounter *counter)
{
    const KeyTable *table = &counter->table;
    const char *texts =
        arena_adopt(arena, g_memdup2(counter->texts, counter->texts ? counter->texts_used + 1 : 0));
    ListedKey *keys = ARENA_NEW(arena, ListedKey, table->count);
    KeyList *list = ARENA_NEW(arena, KeyList, 1);
    list->keys = keys;
    for (RecordId id = NO_RECORD; (id = key_table_next(table, id)) != NO_RECORD;) {
        const KeyCount *entry = key_table_at(table, id);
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

static bool count_all(Reader *reader, KeyCounter *counter, TraceStream *stream, RowWatcher watcher)
{
    if (setjmp(counter->halt.landing) != 0)
        return reader_fail(reader, (Location){.file = stream->file.input.name},
                           "listing the keys of this trace takes over %s; use part of it, or "
                           "raise 'limits.memory'",
                           unit_format(UNIT_BYTES, (double)counter->memory.used).text);
    key_table_open(&counter->table, &counter->memory, sizeof(KeyCount));
    TraceBlock block;
    while ((block = trace_stream_read(stream)).count > 0) {
        for (size_t at = 0; at < block.count; at += BATCH)
            count_rows(counter, block.rows + at, MIN(block.count - at, BATCH));
        if (watcher.watch)
            watcher.watch(watcher.context, block);
    }
    return !block.problem || trace_report(reader, block.problem);
}

const KeyList *trace_count_keys(Reader *reader, Arena *arena, const TraceSpec *spec,
                                uint64_t max_bytes, RowWatcher watcher)
{
    g_autofree KeyCounter *counter = g_new0(KeyCounter, 1);
    memory_open(&counter->memory, &counter->halt, max_bytes);
    g_autoptr(TraceStream) stream = trace_stream_open(spec);
    stream->file.namer = (KeyNamer){name_key, counter};
    const KeyList *list =
        count_all(reader, counter, stream, watcher) ? list_keys(arena, counter) : NULL;
    memory_close(&counter->memory);
    return list;
}
