/* Which node takes a request. A scheme is one file that defines a `const Scheme`. */
#pragma once

#include "engine/memory.h"
#include "engine/random.h"
#include "keys/key_text.h"

#include <stdalign.h>

typedef struct Scheme Scheme;

typedef struct PlacementSpec {
    const Scheme *scheme;
    alignas(max_align_t) char options[96]; /* the scheme's own settings */
} PlacementSpec;

/* Reads a scheme's name, or a map with `scheme` and that scheme's settings. The row's
 * `default_text` is the scheme for a map that names none. */
extern const SettingType TYPE_PLACEMENT;

extern const Scheme *const SCHEMES[]; /* ended by NULL */

typedef struct Member {
    uint32_t node; /* its index in the tier, which never changes */
    double weight;
    const char *name;
} Member;

typedef struct Placement Placement;

/* Everything that a scheme lays out. Each join or leave makes a new Placement from a new one. */
typedef struct Layout {
    const PlacementSpec *spec;
    const Member *members; /* at least one, in the order of their indexes */
    uint32_t member_count;
    const KeySpace *keys;
    uint64_t seed;             /* the same for every layout of a tier in one replication */
    const Placement *previous; /* NULL for the first; valid only while this one is built */
    /* Every node that is ever a member, by index, if layouts will follow from this; or NULL. */
    const Member *node_list;
    uint32_t node_list_count;
    bool keys_recur; /* so that costly owners are worth remembering */
} Layout;

/* What a layout takes. Time is in the steps of halt_count_setup. */
typedef struct LayoutCost {
    double peak_bytes;     /* while it is built */
    double outgoing_bytes; /* that it keeps to itself while the next is built */
    double steps;
    double steps_to_join; /* to make the next layout from this one */
    double steps_to_leave;
} LayoutCost;

/* What a scheme that does not go by key alone may look at. */
typedef struct Balancer {
    Random *random;
    /* For a scheme that watches load: the requests that are still to be answered. */
    uint64_t *loads; /* by node */
    uint64_t total_load;
} Balancer;

/* A scheme has `owners`, or `choose`, or both if a request may pass over its key's owner. */
struct Scheme {
    const char *name;
    const char *help;
    const Setting *settings; /* within PlacementSpec.options; optional */
    bool weighted;
    bool is_circle;     /* its state is a Circle, whose arcs are the nodes' shares */
    bool needs_keys;    /* it reads the keys' text, or which keys there are */
    bool ignores_order; /* of the members, once there is a previous layout */
    bool watches_load;
    bool changes_at_end; /* only the last node can join or leave */
    /* Refuses a layout that it cannot make. `members` are all that ever join. Optional. */
    bool (*check)(Reader *reader, Location at, const Layout *layout);
    /* Returns the scheme's state, allocated with placement_alloc. Optional. */
    void *(*build)(Placement *placement);
    /* What `build` takes, if that is much more than the list of members does. Optional. */
    LayoutCost (*cost)(const Layout *layout);
    void (*owners)(const Placement *placement, const uint64_t *keys, uint32_t *nodes, size_t count);
    /* The same for one key, if that can be much quicker. Optional. */
    uint32_t (*owner)(const Placement *placement, uint64_t key);
    /* For `owners_remembered`: the owners of keys, or of their hashes if there is `hash_texts`. */
    void (*locate)(const Placement *placement, const uint64_t *keys, uint32_t *nodes, size_t count);
    void (*hash_texts)(const Placement *placement, const KeyText *texts, uint64_t *hashes,
                       size_t count);
    uint32_t (*choose)(Placement *placement, uint64_t key, const Balancer *balancer);
    /* For a scheme with both: whether `choose` would stop at this owner. */
    bool (*has_room)(const Placement *placement, uint32_t node, const Balancer *balancer);
    /* A node's load has changed. It may be no member. Optional. */
    void (*follow_load)(Placement *placement, uint32_t node, const Balancer *balancer);
    /* For a scheme under which only the keys of a member that joins or leaves change owner: marks
     * at least every key that this member owns, and clears no mark. Optional. */
    void (*mark_chances)(const Placement *placement, const Member *member, const uint64_t *keys,
                         bool *marks, size_t count);
    /* As placement_replicas, for a scheme that has its own order of preference. Optional. */
    void (*replicas)(const Placement *placement, uint64_t key, uint32_t *nodes, uint32_t count);
};

enum { PLACEMENT_BLOCKS = 12 };

struct Placement {
    const Scheme *scheme;
    void *state;
    Layout layout;
    bool keeps_order;     /* neighbouring key numbers share a node; set by `build` */
    uint64_t *remembered; /* see owners.c */
    uint64_t remembered_mask;
    unsigned references;
    Placement *lender; /* of memory that the state uses; optional */
    Memory *memory;
    void *blocks[PLACEMENT_BLOCKS];
    size_t block_count;
};

/* Copies the layout and its members. */
Placement *placement_create(Memory *memory, const Layout *layout);
/* Each reference, the creator's included, is given up with placement_release. Both take NULL. */
Placement *placement_retain(Placement *placement);
void placement_release(Placement *placement);

static inline const void *placement_options(const Placement *placement)
{
    return placement->layout.spec->options;
}

/* Zeroed memory that lasts as long as the placement. */
void *placement_alloc(Placement *placement, size_t count, size_t size);

static inline bool placement_is_by_key(const Placement *placement)
{
    return placement->scheme->owners != NULL;
}

/* For a placement by key. */
static inline uint32_t placement_owner(const Placement *placement, uint64_t key)
{
    if (placement->scheme->owner)
        return placement->scheme->owner(placement, key);
    uint32_t node = 0;
    placement->scheme->owners(placement, &key, &node, 1);
    return node;
}

/* The `count` distinct nodes that a placement by key prefers for it, the owner first. Unless the
 * scheme knows better, the members that follow the owner. `count` is at most the members'. */
void placement_replicas(const Placement *placement, uint64_t key, uint32_t *nodes, uint32_t count);

/* Refuses a layout that its scheme cannot make. Its members are all that ever join. */
bool layout_check(Reader *reader, Location at, const Layout *layout);

LayoutCost layout_cost(const Layout *layout);

/* Whether the node is a member of both this layout and its previous one, with the same weight. */
bool layout_keeps(const Layout *layout, uint32_t node);
bool layout_is_weighted(const Layout *layout);
/* Its place among the members, or -1. */
int64_t layout_find(const Layout *layout, uint32_t node);
double layout_total_weight(const Layout *layout);

/* One more than the highest index of a member. */
static inline uint32_t layout_node_end(const Layout *layout)
{
    return layout->members[layout->member_count - 1].node + 1;
}
