#include "cluster/hot_keys.h"

#include "cluster/membership.h"
#include "cluster/visit.h"
#include "keys/top_keys.h"
#include "placement/parts.h"

typedef struct HotKey {
    Record record; /* its marks are the epoch of the placement that `nodes` is for */
    uint32_t nodes[];
} HotKey;

struct HotKeys {
    Layer gate; /* in front of the tier's `next` */
    Tier *tier;
    KeyTable table;
    uint32_t parts;
    bool are_copies;
    Random random;
    double extra_visits; /* since the last cut */
    double *extra_visits_by_scope;
};

/* A call that goes to every part of a key, and ends when the last has answered. */
typedef struct Gather {
    Frame frame;
    Version version; /* the newest among the answers */
    Outcome outcome; /* the first failure */
    uint32_t pending;
    bool is_echo; /* of a write that has been through the first copy, to the tier behind */
} Gather;
FRAME_TYPE(Gather);

static const uint32_t *nodes_of(const HotKeys *hot, uint64_t key)
{
    HotKey *found = key_table_get(&hot->table, key, 0);
    if (!found)
        return NULL;
    if (found->record.marks != hot->tier->epoch) {
        (hot->are_copies ? parts_place_copies : parts_place_sub_keys)(hot->tier->placement, key,
                                                                      found->nodes, hot->parts);
        found->record.marks = hot->tier->epoch;
    }
    return found->nodes;
}

const uint32_t *hot_keys_nodes(const Tier *tier, uint64_t key, uint32_t *count)
{
    *count = tier->hot_keys ? tier->hot_keys->parts : 0;
    return tier->hot_keys ? nodes_of(tier->hot_keys, key) : NULL;
}

static void collect(Frame *frame, const Reply *reply)
{
    Gather *gather = (Gather *)frame;
    gather->version = MAX(gather->version, reply->version);
    if (gather->outcome == OUTCOME_OK)
        gather->outcome = reply->outcome;
    if (--gather->pending == 0)
        layer_relay(frame,
                    &(Reply){gather->outcome, gather->version, reply->at, reply->is_from_server});
}

static void scatter(Gather *gather, uint32_t first)
{
    HotKeys *hot = gather->frame.owner;
    const uint32_t *nodes = nodes_of(hot, gather->frame.request.key);
    gather->frame.resume = collect;
    gather->pending = hot->parts - first;
    hot->extra_visits += hot->parts - 1;
    for (uint32_t part = first; part < hot->parts; part++)
        visit_enter_node(hot->tier, &gather->frame, nodes[part]);
}

/* Whatever the reply says, the write may have taken effect. */
static void echo(Frame *frame, const Reply *reply)
{
    Gather *gather = (Gather *)frame;
    gather->version = reply->version;
    gather->outcome = reply->outcome;
    gather->is_echo = true;
    scatter(gather, 1);
}

/* Gives each echo the answer that the write got, so that the tier behind sees it once. */
static void pass_unless_echo(Layer *gate, Frame *parent)
{
    const Frame *above = parent->request.operation == OPERATION_READ ? NULL : parent;
    while (above && above->owner != gate)
        above = handle_frame(above->parent);
    const Gather *gather = (const Gather *)above;
    if (gather && gather->is_echo)
        parent->resume(parent,
                       &(Reply){gather->outcome, gather->version, gate->cluster->clock.now, true});
    else
        layer_call(gate->inner, parent);
}

static void visit_all(HotKeys *hot, Frame *parent, const uint32_t *nodes)
{
    Gather *gather = frame_spawn(&hot->gate.cluster->frames, hot, parent);
    gather->frame.unwatched_until = WATCHED;
    gather->version = 0;
    gather->outcome = OUTCOME_OK;
    gather->is_echo = false;
    if (hot->are_copies && hot->tier->next && hot->parts > 1) {
        gather->frame.resume = echo;
        visit_enter_node(hot->tier, &gather->frame, nodes[0]);
    } else {
        scatter(gather, 0);
    }
}

static void enter(Layer *entrance, Frame *parent)
{
    Tier *tier = tier_of_entrance(entrance);
    HotKeys *hot = tier->hot_keys;
    const uint32_t *nodes = nodes_of(hot, parent->request.key);
    if (!nodes) {
        visit_enter(entrance, parent);
        return;
    }
    membership_count(tier, parent->request.key);
    if ((parent->request.operation == OPERATION_READ) == hot->are_copies &&
        parent->request.operation != OPERATION_DELETE)
        visit_enter_node(tier, parent, nodes[random_below(&hot->random, hot->parts)]);
    else
        visit_all(hot, parent, nodes);
}

void hot_keys_open(Tier *tier)
{
    const HotKeysSpec *spec = &tier->spec.hot_keys;
    if (spec->top == 0)
        return;
    Cluster *cluster = tier_cluster(tier);
    HotKeys *hot = MEMORY_NEW(cluster->memory, HotKeys, 1);
    tier->hot_keys = hot;
    tier->entrance.call = enter;
    *hot = (HotKeys){
        .tier = tier,
        .parts = (uint32_t)MAX(spec->split, spec->replicate),
        .are_copies = spec->replicate > 0,
        .random = random_stream(tier->component.seed, "hot keys"),
        .extra_visits_by_scope =
            MEMORY_NEW(cluster->memory, double, timeline_scope_count(cluster->timeline)),
    };
    const size_t words = (hot->parts + 1) / 2;
    key_table_open(&hot->table, cluster->memory, sizeof(HotKey) + words * sizeof(uint64_t));
    uint64_t *keys = MEMORY_NEW(cluster->memory, uint64_t, spec->top);
    const size_t count =
        top_keys(&tier->spec.keys, cluster->memory, cluster->seed, keys, spec->top);
    for (size_t i = 0; i < count; i++)
        key_table_add(&hot->table, keys[i], 0);
    memory_free(cluster->memory, keys);
}

void hot_keys_intercept(Tier *tier)
{
    HotKeys *hot = tier->hot_keys;
    if (!hot)
        return;
    hot->gate = (Layer){pass_unless_echo, tier->next, tier_cluster(tier)};
    if (tier->next)
        tier->next = &hot->gate;
}

/* Only spans are kept, as no series needs this. */
void hot_keys_end_interval(Tier *tier, const Interval *interval)
{
    HotKeys *hot = tier->hot_keys;
    if (!hot)
        return;
    for (uint32_t i = SCOPE_RUN; i < interval->scope_count; i++)
        hot->extra_visits_by_scope[interval->scopes[i]] += hot->extra_visits;
    hot->extra_visits = 0;
}

double hot_keys_extra_visits(const Tier *tier, size_t scope)
{
    return tier->hot_keys ? tier->hot_keys->extra_visits_by_scope[scope] : 0;
}
