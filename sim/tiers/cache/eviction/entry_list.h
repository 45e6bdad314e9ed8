/* A doubly linked list of entries, for eviction policies. It starts zeroed. */
#pragma once

#include "tiers/cache/contents.h"

typedef struct EntryList {
    RecordId newest;
    RecordId oldest;
} EntryList;

static inline void list_push(const Contents *contents, EntryList *list, RecordId id)
{
    CacheEntry *entry = contents_entry(contents, id);
    entry->newer = NO_RECORD;
    entry->older = list->newest;
    if (list->newest != NO_RECORD)
        contents_entry(contents, list->newest)->newer = id;
    else
        list->oldest = id;
    list->newest = id;
}

static inline void list_unlink(const Contents *contents, EntryList *list, RecordId id)
{
    const CacheEntry *entry = contents_entry(contents, id);
    const RecordId newer = entry->newer;
    const RecordId older = entry->older;
    assert_costly((newer == NO_RECORD) == (list->newest == id));
    assert_costly((older == NO_RECORD) == (list->oldest == id));
    if (newer != NO_RECORD)
        contents_entry(contents, newer)->older = older;
    else
        list->newest = older;
    if (older != NO_RECORD)
        contents_entry(contents, older)->newer = newer;
    else
        list->oldest = newer;
}

/* Moves an entry to the newest end. This is faster than unlinking and pushing it, which matters
 * because LRU does it for every hit. */
static inline void list_move_to_newest(const Contents *contents, EntryList *list, RecordId id)
{
    CacheEntry *entry = contents_entry(contents, id);
    const RecordId newer = entry->newer;
    const RecordId older = entry->older;
    if (newer == NO_RECORD)
        return;
    contents_entry(contents, newer)->older = older;
    if (older != NO_RECORD)
        contents_entry(contents, older)->newer = newer;
    else
        list->oldest = newer;
    contents_entry(contents, list->newest)->newer = id;
    entry->newer = NO_RECORD;
    entry->older = list->newest;
    list->newest = id;
}

/* Prefetches what it will take to evict the entry after `victim`, and the one after that. */
static inline void list_prefetch_victims(const Contents *contents, RecordId victim)
{
    const CacheEntry *next = contents_entry(contents, contents_entry(contents, victim)->newer);
    key_table_prefetch_bucket(&contents->table, next->record.key, next->record.holder);
    memory_prefetch(contents_entry(contents, next->newer));
}

/* A list that knows how much it holds, for a policy that divides the capacity. */
typedef struct Segment {
    EntryList list;
    Footprint footprint;
} Segment;

static inline void segment_push(const Contents *contents, Segment *segment, RecordId id)
{
    list_push(contents, &segment->list, id);
    footprint_add(contents, &segment->footprint, contents_entry(contents, id));
}

static inline void segment_unlink(const Contents *contents, Segment *segment, RecordId id)
{
    list_unlink(contents, &segment->list, id);
    footprint_subtract(contents, &segment->footprint, contents_entry(contents, id));
}

/* Callbacks for a policy whose state is one EntryList. */
void list_added(Contents *contents, void *list, RecordId id);
void list_removed(Contents *contents, void *list, RecordId id);
RecordId list_oldest(Contents *contents, void *list, uint64_t incoming);

/* A `touched` that only sets this mark. */
enum { MARK_VISITED = 1 };
void entry_visited(Contents *contents, void *state, RecordId id);

/* Clears the mark, and returns whether it was set. */
static inline bool entry_take_visit(CacheEntry *entry)
{
    const bool was_visited = entry->record.marks & MARK_VISITED;
    entry->record.marks &= ~(uint32_t)MARK_VISITED;
    return was_visited;
}
