#include "tiers/cache/eviction/entry_list.h"
#include "tiers/cache/eviction/policy.h"

static void touched(Contents *contents, void *list, RecordId id)
{
    list_move_to_newest(contents, list, id);
}

const Policy POLICY_LRU = {
    .name = "lru",
    .help = "The entry that was used least recently.",
    .state_size = sizeof(EntryList),
    .relinks = true,
    .keeps_most_recent = true,
    .added = list_added,
    .touched = touched,
    .removed = list_removed,
    .victim = list_oldest,
};
