/* SIEVE (Zhang and others, 2024). Unlike under CLOCK, an entry that survives keeps its place in the
 * list, so the hand soon reaches new entries. */
#include "tiers/cache/eviction/entry_list.h"
#include "tiers/cache/eviction/policy.h"

typedef struct Sieve {
    EntryList list;
    RecordId hand; /* NO_RECORD stands for the oldest */
} Sieve;

static void removed(Contents *contents, void *state, RecordId id)
{
    Sieve *sieve = state;
    if (sieve->hand == id)
        sieve->hand = contents_entry(contents, id)->newer;
    list_unlink(contents, &sieve->list, id);
}

static RecordId victim(Contents *contents, void *state, uint64_t incoming)
{
    (void)incoming;
    Sieve *sieve = state;
    for (;;) {
        if (sieve->hand == NO_RECORD)
            sieve->hand = sieve->list.oldest;
        CacheEntry *entry = contents_entry(contents, sieve->hand);
        if (!entry_take_visit(entry))
            break;
        sieve->hand = entry->newer;
    }
    list_prefetch_victims(contents, sieve->hand);
    return sieve->hand;
}

const Policy POLICY_SIEVE = {
    .name = "sieve",
    .help = "A hand moves from old entries to new, and takes the first that has not been used "
            "since it last passed.",
    .state_size = sizeof(Sieve),
    .added = list_added,
    .touched = entry_visited,
    .removed = removed,
    .victim = victim,
};
