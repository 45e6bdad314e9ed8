/* Eviction policies, which choose the entry that a full node removes. Each policy is one file that
 * defines a `const Policy`. */
#pragma once

#include "tiers/cache/contents.h"

/* `state` is the policy's own for one node, and starts zeroed. */
struct Policy {
    const char *name;
    const char *help;
    size_t state_size;
    bool relinks;           /* `touched` writes to the entry's neighbours */
    bool keeps_most_recent; /* it is exactly LRU, so a warm start can be computed directly */
    void (*added)(Contents *contents, void *state, RecordId id);
    void (*touched)(Contents *contents, void *state, RecordId id); /* read, or overwritten */
    void (*removed)(Contents *contents, void *state, RecordId id); /* for any reason */
    /* The entry to remove next, in making room for one of the weight `incoming`. */
    RecordId (*victim)(Contents *contents, void *state, uint64_t incoming);
    /* These keys will soon be asked of these nodes. Optional. */
    void (*prefetch)(const Contents *contents, const uint64_t *keys, const uint32_t *nodes,
                     size_t count);
};

extern const Policy *const POLICIES[]; /* ended by NULL */
extern const SettingType TYPE_POLICY;

static inline void *policy_state(const Contents *contents, uint32_t node)
{
    return contents->policy_states + node * contents->policy->state_size;
}

static inline void contents_touch(Contents *contents, uint32_t node, RecordId id)
{
    if (contents->policy)
        contents->policy->touched(contents, policy_state(contents, node), id);
}
