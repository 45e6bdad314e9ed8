/* `start: warm` draws the time since each key was last used from the key's rate, and stores the
 * most recently used keys. That is exactly what an LRU cache holds in its steady state. */
#include "tiers/cache/start/prewarm.h"

#include <math.h>

/* The past is searched in periods that each fill about this share of the cache, which bounds the
 * memory for their candidates. */
static const double SHARE_PER_PERIOD = 1.0 / 8;

/* A period of the past, in seconds before the start. */
typedef struct PastPeriod {
    double from;
    double length;
} PastPeriod;

/* The rate of the requests that leave their key in the cache. */
static double uses(const Prewarm *prewarm, KeyRates rates)
{
    return rates.reads + (cache_stores_writes(prewarm->cache->spec) ? rates.writes : 0);
}

static double use_rate(const Prewarm *prewarm, size_t demand)
{
    return uses(prewarm, prewarm_demand_rates(prewarm, demand, prewarm->nodes.first));
}

static double key_use_rate(const Prewarm *prewarm, size_t demand, uint64_t key, double share)
{
    return uses(prewarm,
                prewarm_demand_key_rates(prewarm, demand, key, share, prewarm->nodes.first));
}

static double chance_of_use(double rate, PastPeriod past)
{
    return rate > 0 ? -expm1(-rate * past.length) : 0;
}

static bool cannot_be_admitted(const Prewarm *prewarm, uint64_t key)
{
    const uint32_t node = prewarm->nodes.count > 1
                              ? placement_owner(prewarm->cache->tier->router.placement, key)
                              : prewarm->nodes.first;
    return prewarm->node_states[node].is_full ||
           key_table_find(&prewarm->cache->contents.table, key, node) != NO_RECORD;
}

/* Proposes the key if a draw says that it was used in that period. The key has already passed a
 * draw with the probability `chance_so_far`, and this one is conditional on that. */
static void propose_if_used(Prewarm *prewarm, PrewarmCandidate candidate, double rate,
                            PastPeriod past, double chance_so_far)
{
    halt_if_interrupted(prewarm->memory->halt);
    const double draw = random_uniform(&prewarm->random) * chance_so_far;
    if (draw >= chance_of_use(rate, past))
        return;
    if (past.from > 0 && cannot_be_admitted(prewarm, candidate.key)) {
        prewarm->considered++;
        return;
    }
    candidate.order = (float)(past.from - log1p(-draw) / rate);
    prewarm_propose(prewarm, candidate);
    /* Where everything fits, no order is needed. */
    if (!prewarm->cache->contents.policy && prewarm->count == PREWARM_BATCH)
        prewarm_admit(prewarm);
}

/* The chance of use falls with rank, so each key's chance is a bound for all later keys, and one
 * geometric draw skips the ranks that fail the bound. The cost then depends on how many keys were
 * used, not on how many exist. */
static void propose_used(Prewarm *prewarm, size_t demand, PastPeriod past)
{
    const Popularity *popularity = &prewarm->popularities[demand];
    const double rate = use_rate(prewarm, demand);
    PrewarmCandidate candidate = {.size = (uint32_t)popularity->spec.size};
    const Celebrities *celebrities = &popularity->spec.celebrities;
    for (size_t i = 0; i < celebrities->count; i++) {
        candidate.key = celebrities->list[i].key;
        propose_if_used(prewarm, candidate,
                        key_use_rate(prewarm, demand, candidate.key, celebrities->list[i].share),
                        past, 1);
    }
    for (uint64_t rank = 0; rank < popularity->spec.count; rank++) {
        const double bound = rate * popularity_rank_share(popularity, rank);
        const double skipped = floor(random_exponential(&prewarm->random) / (bound * past.length));
        if (!(skipped < (double)(popularity->spec.count - rank)))
            return;
        rank += (uint64_t)skipped;
        candidate.key = popularity_key(popularity, rank);
        const double share = popularity_rank_share(popularity, rank);
        propose_if_used(prewarm, candidate, key_use_rate(prewarm, demand, candidate.key, share),
                        past, chance_of_use(bound, past));
    }
}

void prewarm_choose_warm(Prewarm *prewarm)
{
    const Time life = cache_longest_life(prewarm->cache->spec);
    const double horizon = life == TIME_NEVER ? 1e15 : time_seconds(life);
    const double enough = prewarm_capacity(prewarm) * SHARE_PER_PERIOD;
    double rate = 0;
    for (size_t i = 0; i < prewarm->space->demand_count; i++)
        rate += use_rate(prewarm, i);

    PastPeriod past = {0, fmin(enough / rate, horizon)};
    while (rate > 0 && past.length > 0 && prewarm_has_room(prewarm)) {
        for (size_t i = 0; i < prewarm->space->demand_count; i++)
            propose_used(prewarm, i, past);
        const double growth = (double)prewarm->count < enough ? 2 : 1;
        prewarm_sort(prewarm);
        prewarm_admit(prewarm);
        past.from += past.length;
        past.length = fmin(growth * past.length, horizon - past.from);
    }
}

/* Draws the age of an entry whose key was last used `idle` seconds ago. It is negative if a write
 * has deleted the entry. */
static double draw_age(Prewarm *prewarm, const Record *record, double idle, double ttl)
{
    const KeyRates rates = prewarm_key_rates(prewarm, record->key, record->holder);
    if (!cache_stores_writes(prewarm->cache->spec) &&
        !random_chance(&prewarm->random, exp(-rates.writes * idle)))
        return -1;
    /* That use either stored the entry or was one of the hits that follow, which are spread over
     * the entry's life. A write or an eviction can end that life early. */
    const PrewarmNode *node = &prewarm->node_states[record->holder];
    const double evictions =
        node->is_full ? rates.reads / expm1(rates.reads * node->last_order) : 0;
    const double ends = fmax(rates.writes + evictions, 1e-30);
    const double mean_life = -expm1(-ends * ttl) / ends;
    if (random_chance(&prewarm->random, 1 / (1 + rates.reads * mean_life)))
        return idle;
    return idle - log1p(-random_uniform(&prewarm->random) * mean_life * ends) / ends;
}

/* The entry that is in place at a given moment is likelier to be one with a long TTL. */
static Time draw_ttl_in_force(Prewarm *prewarm)
{
    const CacheSpec *spec = prewarm->cache->spec;
    for (;;) {
        const Time ttl = cache_draw_ttl(spec, &prewarm->random);
        if (ttl == TIME_NEVER ||
            random_chance(&prewarm->random, (double)ttl / (double)spec->ttl / 2))
            return ttl;
    }
}

Time warm_expiry(Prewarm *prewarm, const CacheEntry *entry, Time now)
{
    const CacheSpec *spec = prewarm->cache->spec;
    const Time ttl = draw_ttl_in_force(prewarm);
    /* Rounding adds half a step to the average life. */
    const double life = time_seconds(time_add(ttl, spec->ttl_step / 2));
    const double age = draw_age(prewarm, &entry->record, time_seconds(entry->expires), life);
    if (age < 0)
        return NO_ENTRY;
    const Time filled = now - time_round(fmin(age, PREWARM_MAX_SECONDS) * (double)TIME_SECOND);
    return cache_expiry(spec, filled, ttl);
}
