/* S3-FIFO (Yang and others, 2023). New entries wait in a small queue, which has a tenth of the
 * capacity. Those that are used twice there move to the main queue. The rest are evicted, and go
 * straight to the main queue if they come back soon. In the main queue, each use up to three lets
 * an entry be reinserted once instead of being evicted. */
#include "tiers/cache/eviction/entry_list.h"
#include "tiers/cache/eviction/ghosts.h"
#include "tiers/cache/eviction/policy.h"

enum { USES = 3 /* a mask, and the most that are counted */, USES_TO_STAY = 2, MARK_MAIN = 4 };

typedef struct S3Fifo {
    Segment small;
    Segment main;
    GhostQueue ghosts;
} S3Fifo;

static void enter_main(Contents *contents, S3Fifo *queues, RecordId id)
{
    Record *record = &contents_entry(contents, id)->record;
    record->marks = (record->marks & ~(uint32_t)USES) | MARK_MAIN;
    segment_push(contents, &queues->main, id);
}

static void added(Contents *contents, void *state, RecordId id)
{
    S3Fifo *queues = state;
    if (ghosts_take(&queues->ghosts, contents_entry(contents, id)->record.key))
        enter_main(contents, queues, id);
    else
        segment_push(contents, &queues->small, id);
}

static void touched(Contents *contents, void *state, RecordId id)
{
    (void)state;
    Record *record = &contents_entry(contents, id)->record;
    record->marks += (record->marks & USES) < USES;
}

static void removed(Contents *contents, void *state, RecordId id)
{
    S3Fifo *queues = state;
    const bool is_main = contents_entry(contents, id)->record.marks & MARK_MAIN;
    segment_unlink(contents, is_main ? &queues->main : &queues->small, id);
}

static RecordId victim_of_main(Contents *contents, EntryList *list)
{
    for (Record *record;
         (record = &contents_entry(contents, list->oldest)->record)->marks & USES;) {
        record->marks--;
        list_move_to_newest(contents, list, list->oldest);
    }
    return list_oldest(contents, list, 0);
}

/* NO_RECORD if they have all moved to the main queue. */
static RecordId victim_of_small(Contents *contents, S3Fifo *queues)
{
    for (RecordId id; (id = queues->small.list.oldest) != NO_RECORD;) {
        const CacheEntry *entry = contents_entry(contents, id);
        if ((entry->record.marks & USES) < USES_TO_STAY) {
            const uint64_t entries = contents->held[entry->record.holder].entries;
            ghosts_add(&queues->ghosts, contents->table.memory, entry->record.key,
                       (uint32_t)(entries * 9 / 10));
            ghosts_prefetch(&queues->ghosts, contents_entry(contents, entry->newer)->record.key);
            list_prefetch_victims(contents, id);
            return id;
        }
        segment_unlink(contents, &queues->small, id);
        enter_main(contents, queues, id);
    }
    return NO_RECORD;
}

static RecordId victim(Contents *contents, void *state, uint64_t incoming)
{
    (void)incoming;
    S3Fifo *queues = state;
    const uint64_t capacity = contents->spec->capacity.max;
    const bool has_room =
        contents_weight(contents, queues->main.footprint) <= capacity - capacity / 10;
    const RecordId id = has_room ? victim_of_small(contents, queues) : NO_RECORD;
    return id != NO_RECORD ? id : victim_of_main(contents, &queues->main.list);
}

static void prefetch(const Contents *contents, const uint64_t *keys, const uint32_t *nodes,
                     size_t count)
{
    const S3Fifo *queues = (const void *)contents->policy_states;
    for (size_t i = 0; i < count; i++)
        ghosts_prefetch(&queues[nodes[i]].ghosts, keys[i]);
}

const Policy POLICY_S3FIFO = {
    .name = "s3fifo",
    .help = "New entries must be used twice in a small queue, or come back soon, to enter the main "
            "one. It resists scans.",
    .state_size = sizeof(S3Fifo),
    .added = added,
    .touched = touched,
    .removed = removed,
    .victim = victim,
    .prefetch = prefetch,
};
