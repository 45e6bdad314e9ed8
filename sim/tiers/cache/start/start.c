#include "tiers/cache/start/starter.h"

#include <math.h>
#include <stdlib.h>

/* A node that owns hardly any keys may never fill, so the search ends at this many candidates for
 * each place in the cache. */
enum { MOST_CANDIDATES_A_PLACE = 48 };

/* The share of a key's requests that go to this node, if any do. */
static double node_share(const Starter *starter, const Demand *demand, uint32_t node)
{
    const Placement *placement = starter->cache->tier->placement;
    if (demand->reaches_every_node || placement_is_by_key(placement))
        return 1;
    if (demand->via_count == 0)
        return placement->layout.members[node].weight / starter->total_weight;
    double listed = 0;
    for (uint32_t i = 0; i < demand->via_count; i++)
        listed += demand->via[i] == node;
    return listed / demand->via_count;
}

Rates starter_demand_rates(const Starter *starter, size_t demand, uint32_t node)
{
    const Demand *rates = &starter->space->demands[demand];
    const double share = node_share(starter, rates, node);
    const bool sees_writes = starter->cache->spec->write_policy != WRITE_AROUND;
    return (Rates){starter->reads_per_share[demand] * share,
                   sees_writes ? rates->writes * share : 0};
}

Rates starter_demand_key_rates(const Starter *starter, size_t demand, uint64_t key, double share,
                               uint32_t node)
{
    const Tier *tier = starter->cache->tier;
    const Demand *rates = &starter->space->demands[demand];
    const bool goes_elsewhere = starter->nodes.count < tier->placement->layout.member_count &&
                                placement_is_by_key(tier->placement) &&
                                !rates->reaches_every_node &&
                                placement_owner(tier->placement, key) != node;
    if (goes_elsewhere)
        return (Rates){0};
    return (Rates){demand_key_reads(rates, share) * node_share(starter, rates, node),
                   starter_demand_rates(starter, demand, node).writes * share};
}

Rates starter_key_rates(const Starter *starter, uint64_t key, uint32_t node)
{
    Rates sum = {0};
    for (size_t i = 0; i < starter->space->demand_count; i++) {
        const double share = popularity_key_share(&starter->popularities[i], key);
        const Rates rates = starter_demand_key_rates(starter, i, key, share, node);
        sum.reads += rates.reads;
        sum.writes += rates.writes;
    }
    return sum;
}

double starter_places(const Starter *starter)
{
    return cache_node_entries(&starter->cache->tier->spec) * starter->nodes.count;
}

bool starter_has_room(const Starter *starter)
{
    return starter->full_nodes < starter->nodes.count &&
           starter->admitted < starter->space->key_count &&
           starter->considered < MOST_CANDIDATES_A_PLACE * starter_places(starter);
}

void starter_place(const Starter *starter, const uint64_t *keys, uint32_t *nodes, size_t count)
{
    halt_count_setup(starter->memory->halt, (double)count);
    const Placement *placement = starter->cache->tier->placement;
    if (starter->nodes.count > 1)
        placement->scheme->owners(placement, keys, nodes, count);
    for (size_t i = 0; starter->nodes.count == 1 && i < count; i++)
        nodes[i] = starter->nodes.first;
    contents_foresee(&starter->cache->contents, keys, nodes, (RecordId[STARTER_BATCH]){0}, count);
}

void starter_propose(Starter *starter, Candidate candidate)
{
    starter->candidates = memory_reserve(starter->memory, starter->candidates, &starter->capacity,
                                         starter->count, sizeof(Candidate));
    starter->candidates[starter->count++] = candidate;
    starter->considered++;
}

static int by_order(const void *a, const void *b)
{
    const Candidate *first = a;
    const Candidate *second = b;
    if (first->order != second->order)
        return first->order < second->order ? -1 : 1;
    return (first->key > second->key) - (first->key < second->key);
}

void starter_sort(Starter *starter)
{
    if (starter->count > 1)
        qsort(starter->candidates, starter->count, sizeof(Candidate), by_order);
}

/* Returns whether it is new there. */
static bool admit_at(Starter *starter, const Candidate *candidate, uint32_t node)
{
    Contents *contents = &starter->cache->contents;
    NodeStart *start = &starter->node_starts[node];
    const Time idle = (Time)(CLAMP(candidate->order, 0, STARTER_LONGEST_SECONDS) * TIME_SECOND);
    const uint64_t weight = contents_weigh(contents, (Bulk){1, candidate->size});
    Entry *entry = key_table_get(&contents->table, candidate->key, node);
    if (entry)
        entry->expires = MIN(entry->expires, idle);
    if (entry || start->is_full || weight > contents->spec->capacity.most)
        return false;
    const bool fits = contents_has_room(contents, node, weight);
    if (fits)
        contents_reserve(
            contents, candidate->key, node,
            &(Fill){.expires = idle, .size = candidate->size, .refill = starter->cache->read_time});
    start->idlest = candidate->order;
    start->is_full = !fits || !contents_has_room(contents, node, 1);
    starter->full_nodes += start->is_full;
    return fits;
}

static void admit(Starter *starter, const Candidate *candidate, uint32_t owner)
{
    uint32_t count = 0;
    const uint32_t *nodes = hot_keys_nodes(starter->cache->tier, candidate->key, &count);
    if (dataset_starts_deleted(starter->cache->tier->dataset, candidate->key))
        return;
    bool is_new = !nodes && admit_at(starter, candidate, owner);
    for (uint32_t i = 0; nodes && i < count; i++)
        is_new |= admit_at(starter, candidate, nodes[i]);
    starter->admitted += is_new;
}

void starter_admit(Starter *starter)
{
    uint64_t keys[STARTER_BATCH];
    uint32_t nodes[STARTER_BATCH];
    for (size_t done = 0; done < starter->count; done += STARTER_BATCH) {
        const Candidate *batch = starter->candidates + done;
        const size_t count = MIN(starter->count - done, STARTER_BATCH);
        for (size_t i = 0; i < count; i++)
            keys[i] = batch[i].key;
        starter_place(starter, keys, nodes, count);
        for (size_t i = 0; i < count; i++)
            admit(starter, &batch[i], nodes[i]);
    }
    starter->count = 0;
}

/* Nothing has been removed yet, so ids rise in the order of admission. */
static void enlist_admitted(Starter *starter, Time now)
{
    Contents *contents = &starter->cache->contents;
    const CacheSpec *spec = contents->spec;
    for (RecordId id = contents->table.end;
         (id = key_table_before(&contents->table, id)) != NO_RECORD;) {
        halt_if_interrupted(starter->memory->halt);
        Entry *entry = contents_entry(contents, id);
        entry->expires = spec->start == START_WARM
                             ? warm_expiry(starter, entry, now)
                             : cache_expiry(spec, now, cache_draw_ttl(spec, &starter->random));
        if (entry->expires == NO_ENTRY)
            contents_release(contents, id);
        else
            contents_enlist(contents, id);
    }
}

/* Moves on to the next nodes, or returns false and rewinds. */
static bool take_nodes(Starter *starter)
{
    const Placement *placement = starter->cache->tier->placement;
    const uint32_t members = placement->layout.member_count;
    const uint32_t first = starter->nodes.first + starter->nodes.count;
    const uint32_t count = cache_holds_keys_once(&starter->cache->tier->spec) ? members : 1;
    starter->nodes = first < members ? (NodeRange){first, count} : (NodeRange){0};
    starter->full_nodes = 0;
    starter->admitted = 0;
    starter->considered = 0;
    return first < members;
}

static void open_starter(Starter *starter, Cache *cache)
{
    const Tier *tier = cache->tier;
    const Cluster *cluster = tier_cluster(tier);
    const KeySpace *space = &tier->spec.keys;
    const Layout *layout = &tier->placement->layout;
    *starter = (Starter){
        .cache = cache,
        .memory = cluster->memory,
        .space = space,
        .popularities = MEMORY_NEW(cluster->memory, Popularity, space->demand_count),
        .reads_per_share = MEMORY_NEW(cluster->memory, double, space->demand_count),
        .total_weight = layout_total_weight(layout),
        .node_starts = MEMORY_NEW(cluster->memory, NodeStart, layout->member_count),
        .random = random_stream(tier->component.seed, "start"),
    };
    /* The tiers in front take no larger a share of the reads of a rarer key. */
    static const double RAREST_SHARE = 1e-30;
    for (size_t i = 0; i < space->demand_count; i++) {
        const Demand *demand = &space->demands[i];
        popularity_open(&starter->popularities[i], cluster->memory, demand->keys, cluster->seed);
        starter->reads_per_share[i] = demand_key_reads(demand, RAREST_SHARE) / RAREST_SHARE;
    }
}

void cache_fill_at_start(Cache *cache)
{
    if (cache->spec->start == START_COLD)
        return;
    Starter starter;
    open_starter(&starter, cache);
    while (take_nodes(&starter))
        (cache->spec->start == START_FILLED ? choose_filled : choose_warm)(&starter);
    memory_free(starter.memory, starter.candidates);

    take_nodes(&starter);
    const Time settling = settling_time(&starter);
    enlist_admitted(&starter, -settling);
    for (bool has_nodes = settling > 0; has_nodes; has_nodes = take_nodes(&starter))
        settle(&starter, settling);
}
