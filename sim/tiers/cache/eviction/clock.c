/* CLOCK, also called second chance or FIFO with reinsertion. */
#include "tiers/cache/eviction/entry_list.h"
#include "tiers/cache/eviction/policy.h"

static RecordId victim(Contents *contents, void *state, uint64_t incoming)
{
    EntryList *list = state;
    while (entry_take_visit(contents_entry(contents, list->oldest)))
        list_move_to_newest(contents, list, list->oldest);
    return list_oldest(contents, list, incoming);
}

const Policy POLICY_CLOCK = {
    .name = "clock",
    .help = "As `fifo`, but an entry that has been used goes round once more.",
    .state_size = sizeof(EntryList),
    .added = list_added,
    .touched = entry_visited,
    .removed = list_removed,
    .victim = victim,
};
