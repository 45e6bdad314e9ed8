/* What a policy other than LRU holds in the long run has no formula. So a warm start begins
 * earlier, with LRU's contents, and plays the workloads' keys through the policy with instant
 * fills. */
#include "tiers/cache/eviction/policy.h"
#include "tiers/cache/start/starter.h"

#include <math.h>

enum { REQUESTS_AN_ENTRY = 32, MOST_REQUESTS = 50000000 };

static double settling_requests(double entries)
{
    return fmin(entries * REQUESTS_AN_ENTRY, MOST_REQUESTS);
}

double cache_expected_setup(const TierSpec *tier)
{
    const CacheSpec *spec = cache_spec(tier);
    const double entries = cache_expected_entries(tier, 0);
    const bool settles = spec->start == START_WARM && !spec->eviction->keeps_most_recent &&
                         entries >= cache_node_entries(tier) * tier->roster.count;
    return entries + (settles ? settling_requests(entries) : 0);
}

static double total_rate(const Starter *starter, uint32_t node)
{
    double total = 0;
    for (size_t i = 0; i < starter->space->demand_count; i++) {
        const Rates rates = starter_demand_rates(starter, i, node);
        total += rates.reads + rates.writes;
    }
    return total;
}

Time settling_time(const Starter *starter)
{
    const Tier *tier = starter->cache->tier;
    const Contents *contents = &starter->cache->contents;
    bool evicts = false;
    for (uint32_t node = 0; node < tier->placement->layout.member_count; node++)
        evicts |= starter->node_starts[node].is_full;
    if (contents->spec->start != START_WARM || !evicts || contents->policy->keeps_most_recent)
        return 0;
    const double requests = settling_requests((double)contents->table.count);
    journal_note(tier_cluster(tier)->journal,
                 "%s starts warm from a short rehearsal, and %s may still be learning. A 'warmup' "
                 "lets it settle further.",
                 tier->spec.name, contents->policy->name);
    double rate = 0;
    for (uint32_t node = 0; node < tier->placement->layout.member_count;
         node += starter->nodes.count)
        rate += total_rate(starter, node);
    return time_round(fmin(requests / rate, STARTER_LONGEST_SECONDS) * (double)TIME_SECOND);
}

/* Whether a drawn request is one of those that the tiers in front let through to these nodes. */
static bool gets_through(Starter *starter, size_t demand, const Request *request, double bound)
{
    const Tier *tier = starter->cache->tier;
    const bool may_go_elsewhere = placement_is_by_key(tier->placement) &&
                                  starter->nodes.count < tier->placement->layout.member_count;
    if (!starter->space->demands[demand].thinning && !may_go_elsewhere)
        return true;
    const double share = popularity_key_share(&starter->popularities[demand], request->key);
    const Rates own =
        starter_demand_key_rates(starter, demand, request->key, share, starter->nodes.first);
    const double rate = request->operation == OPERATION_READ ? own.reads : own.writes;
    return random_chance(&starter->random, rate / (bound * share));
}

/* Returns false for a request that does not reach the nodes in hand. */
static bool draw_request(Starter *starter, double rate, Request *drawn)
{
    double draw = random_uniform(&starter->random) * rate;
    size_t demand = 0;
    Rates rates = starter_demand_rates(starter, demand, starter->nodes.first);
    while (draw >= rates.reads + rates.writes && demand + 1 < starter->space->demand_count) {
        draw -= rates.reads + rates.writes;
        rates = starter_demand_rates(starter, ++demand, starter->nodes.first);
    }
    const Popularity *popularity = &starter->popularities[demand];
    Request request = {.size = (uint32_t)popularity->spec.size,
                       .operation = draw < rates.reads ? OPERATION_READ : OPERATION_WRITE};
    if (popularity->spec.order == ORDER_MONOTONIC) {
        popularity_draw_ranks(popularity, &starter->random, &request.key, 1);
        request.key = popularity_key(popularity, request.key);
    } else {
        popularity_draw_keys(popularity, &starter->random, &request.key, 1);
    }
    *drawn = request;
    return gets_through(starter, demand, drawn,
                        request.operation == OPERATION_READ ? rates.reads : rates.writes) &&
           !dataset_starts_deleted(starter->cache->tier->dataset, request.key);
}

static void play(Starter *starter, const Request *request, uint32_t node, Time now)
{
    Contents *contents = &starter->cache->contents;
    const CacheSpec *spec = contents->spec;
    const RecordId id = key_table_find(&contents->table, request->key, node);
    const bool is_read = request->operation == OPERATION_READ;
    if (is_read && id != NO_RECORD && now < contents_entry(contents, id)->expires) {
        contents_touch(contents, node, id);
    } else if (is_read || cache_stores_writes(spec)) {
        const Time expires = cache_expiry(spec, now, cache_draw_ttl(spec, &starter->random));
        contents_store(contents, request->key, node,
                       &(Fill){.expires = expires,
                               .size = request->size,
                               .refill = starter->cache->read_time});
    } else if (id != NO_RECORD) {
        contents_remove(contents, id);
    }
}

static void play_at_holders(Starter *starter, const Request *request, uint32_t owner, Time now)
{
    uint32_t count = 0;
    const uint32_t *nodes = hot_keys_nodes(starter->cache->tier, request->key, &count);
    if (!nodes)
        play(starter, request, owner, now);
    for (uint32_t i = 0; nodes && i < count; i++)
        play(starter, request, nodes[i], now);
}

void settle(Starter *starter, Time length)
{
    const double rate = total_rate(starter, starter->nodes.first);
    Request requests[STARTER_BATCH];
    uint64_t keys[STARTER_BATCH];
    uint32_t nodes[STARTER_BATCH];
    bool is_played[STARTER_BATCH];
    for (uint64_t left = (uint64_t)(time_seconds(length) * rate); left > 0;) {
        const size_t count = MIN(left, STARTER_BATCH);
        for (size_t i = 0; i < count; i++) {
            is_played[i] = draw_request(starter, rate, &requests[i]);
            keys[i] = requests[i].key;
        }
        starter_place(starter, keys, nodes, count);
        for (size_t i = 0; i < count; i++, left--)
            if (is_played[i])
                play_at_holders(starter, &requests[i], nodes[i],
                                -time_round((double)left / rate * (double)TIME_SECOND));
    }
}
