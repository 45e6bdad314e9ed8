/* There is no formula for the steady-state contents of a cache under a policy other than LRU. So a
 * warm start begins earlier, with the contents that LRU would have, and plays the workloads' keys
 * through the policy with fills that take no time. */
#include "tiers/cache/eviction/policy.h"
#include "tiers/cache/start/prewarm.h"

#include <math.h>

enum { REQUESTS_PER_ENTRY = 32, MAX_REQUESTS = 50000000 };

static double settling_requests(double entries)
{
    return fmin(entries * REQUESTS_PER_ENTRY, MAX_REQUESTS);
}

double cache_expected_setup(const TierSpec *tier)
{
    const CacheSpec *spec = cache_spec(tier);
    const double entries = cache_expected_entries(tier, 0);
    const bool settles = spec->start == START_WARM && !spec->eviction->keeps_most_recent &&
                         entries >= cache_node_entries(tier) * tier->node_list.count;
    return entries + (settles ? settling_requests(entries) : 0);
}

static double total_rate(const Prewarm *prewarm, uint32_t node)
{
    double total = 0;
    for (size_t i = 0; i < prewarm->space->demand_count; i++) {
        const KeyRates rates = prewarm_demand_rates(prewarm, i, node);
        total += rates.reads + rates.writes;
    }
    return total;
}

Time prewarm_settling_time(const Prewarm *prewarm)
{
    const Tier *tier = prewarm->cache->tier;
    const Contents *contents = &prewarm->cache->contents;
    bool evicts = false;
    for (uint32_t node = 0; node < tier->router.placement->layout.member_count; node++)
        evicts |= prewarm->node_states[node].is_full;
    if (contents->spec->start != START_WARM || !evicts || contents->policy->keeps_most_recent)
        return 0;
    const double requests = settling_requests((double)contents->table.count);
    journal_note(tier_cluster(tier)->journal,
                 "%s starts warm from a short rehearsal, and %s may still be learning. A 'warmup' "
                 "lets it settle further.",
                 tier->spec.name, contents->policy->name);
    double rate = 0;
    for (uint32_t node = 0; node < tier->router.placement->layout.member_count;
         node += prewarm->nodes.count)
        rate += total_rate(prewarm, node);
    return time_round(fmin(requests / rate, PREWARM_MAX_SECONDS) * (double)TIME_SECOND);
}

/* Whether a drawn request is one of those that the tiers in front let through to these nodes. */
static bool gets_through(Prewarm *prewarm, size_t demand, const Request *request, double bound)
{
    const Tier *tier = prewarm->cache->tier;
    const bool may_go_elsewhere =
        placement_is_by_key(tier->router.placement) &&
        prewarm->nodes.count < tier->router.placement->layout.member_count;
    if (!prewarm->space->demands[demand].thinning && !may_go_elsewhere)
        return true;
    const double share = popularity_key_share(&prewarm->popularities[demand], request->key);
    const KeyRates own =
        prewarm_demand_key_rates(prewarm, demand, request->key, share, prewarm->nodes.first);
    const double rate = request->operation == OPERATION_READ ? own.reads : own.writes;
    return random_chance(&prewarm->random, rate / (bound * share));
}

/* Returns false for a request that does not reach the current nodes. */
static bool draw_request(Prewarm *prewarm, double rate, Request *drawn)
{
    double draw = random_uniform(&prewarm->random) * rate;
    size_t demand = 0;
    KeyRates rates = prewarm_demand_rates(prewarm, demand, prewarm->nodes.first);
    while (draw >= rates.reads + rates.writes && demand + 1 < prewarm->space->demand_count) {
        draw -= rates.reads + rates.writes;
        rates = prewarm_demand_rates(prewarm, ++demand, prewarm->nodes.first);
    }
    const Popularity *popularity = &prewarm->popularities[demand];
    Request request = {.size = (uint32_t)popularity->spec.size,
                       .operation = draw < rates.reads ? OPERATION_READ : OPERATION_WRITE};
    if (popularity->spec.order == ORDER_MONOTONIC) {
        popularity_draw_ranks(popularity, &prewarm->random, &request.key, 1);
        request.key = popularity_key(popularity, request.key);
    } else {
        popularity_draw_keys(popularity, &prewarm->random, &request.key, 1);
    }
    *drawn = request;
    return gets_through(prewarm, demand, drawn,
                        request.operation == OPERATION_READ ? rates.reads : rates.writes) &&
           !dataset_starts_deleted(prewarm->cache->tier->dataset, request.key);
}

static void play(Prewarm *prewarm, const Request *request, uint32_t node, Time now)
{
    Contents *contents = &prewarm->cache->contents;
    const CacheSpec *spec = contents->spec;
    const RecordId id = key_table_find(&contents->table, request->key, node);
    const bool is_read = request->operation == OPERATION_READ;
    if (is_read && id != NO_RECORD && now < contents_entry(contents, id)->expires) {
        contents_touch(contents, node, id);
    } else if (is_read || cache_stores_writes(spec)) {
        const Time expires = cache_expiry(spec, now, cache_draw_ttl(spec, &prewarm->random));
        contents_store(contents, request->key, node,
                       &(Fill){.expires = expires,
                               .size = request->size,
                               .refill = prewarm->cache->read_time});
    } else if (id != NO_RECORD) {
        contents_remove(contents, id);
    }
}

static void play_at_holders(Prewarm *prewarm, const Request *request, uint32_t owner, Time now)
{
    uint32_t count = 0;
    const uint32_t *nodes = hot_keys_nodes(&prewarm->cache->tier->router, request->key, &count);
    if (!nodes)
        play(prewarm, request, owner, now);
    for (uint32_t i = 0; nodes && i < count; i++)
        play(prewarm, request, nodes[i], now);
}

void prewarm_settle(Prewarm *prewarm, Time length)
{
    const double rate = total_rate(prewarm, prewarm->nodes.first);
    Request requests[PREWARM_BATCH];
    uint64_t keys[PREWARM_BATCH];
    uint32_t nodes[PREWARM_BATCH];
    bool is_played[PREWARM_BATCH];
    for (uint64_t left = (uint64_t)(time_seconds(length) * rate); left > 0;) {
        const size_t count = MIN(left, PREWARM_BATCH);
        for (size_t i = 0; i < count; i++) {
            is_played[i] = draw_request(prewarm, rate, &requests[i]);
            keys[i] = requests[i].key;
        }
        prewarm_place(prewarm, keys, nodes, count);
        for (size_t i = 0; i < count; i++, left--)
            if (is_played[i])
                play_at_holders(prewarm, &requests[i], nodes[i],
                                -time_round((double)left / rate * (double)TIME_SECOND));
    }
}
