/* `start: warm` goes by the time since each key was last used, drawn from its rate, which is just
 * what a settled LRU cache holds. */
#include "tiers/cache/start/prewarm.h"

#include <math.h>

/* The past is searched in stretches that each fill about this part of the cache, which bounds the
 * memory for their candidates. */
static const double PART_A_STRETCH = 1.0 / 8;

/* A stretch of the past, in seconds before the start. */
typedef struct Past {
    double from;
    double length;
} Past;

/* Of the requests that leave their key in the cache. */
static double uses(const Prewarm *prewarm, Rates rates)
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

static double chance_of_use(double rate, Past past)
{
    return rate > 0 ? -expm1(-rate * past.length) : 0;
}

static bool has_no_chance(const Prewarm *prewarm, uint64_t key)
{
    const uint32_t node = prewarm->nodes.count > 1
                              ? placement_owner(prewarm->cache->tier->router.placement, key)
                              : prewarm->nodes.first;
    return prewarm->node_starts[node].is_full ||
           key_table_find(&prewarm->cache->contents.table, key, node) != NO_RECORD;
}

/* Proposes the key if it was used in that stretch. `chance_so_far` has been passed already. */
static void propose_if_used(Prewarm *prewarm, Candidate candidate, double rate, Past past,
                            double chance_so_far)
{
    halt_if_interrupted(prewarm->memory->halt);
    const double draw = random_uniform(&prewarm->random) * chance_so_far;
    if (draw >= chance_of_use(rate, past))
        return;
    if (past.from > 0 && has_no_chance(prewarm, candidate.key)) {
        prewarm->considered++;
        return;
    }
    candidate.order = (float)(past.from - log1p(-draw) / rate);
    prewarm_propose(prewarm, candidate);
    /* Where everything fits, no order is needed. */
    if (!prewarm->cache->contents.policy && prewarm->count == PREWARM_BATCH)
        prewarm_admit(prewarm);
}

/* Chances fall with rank, so each bounds those after it, and the ranks that fail the bound can be
 * skipped in one draw. The cost then follows the keys that were used, not the count. */
static void propose_used(Prewarm *prewarm, size_t demand, Past past)
{
    const Popularity *popularity = &prewarm->popularities[demand];
    const double rate = use_rate(prewarm, demand);
    Candidate candidate = {.size = (uint32_t)popularity->spec.size};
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

void choose_warm(Prewarm *prewarm)
{
    const Time life = cache_longest_life(prewarm->cache->spec);
    const double horizon = life == TIME_NEVER ? 1e15 : time_seconds(life);
    const double enough = prewarm_places(prewarm) * PART_A_STRETCH;
    double rate = 0;
    for (size_t i = 0; i < prewarm->space->demand_count; i++)
        rate += use_rate(prewarm, i);

    Past past = {0, fmin(enough / rate, horizon)};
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

/* Of an entry whose key was last used `idle` seconds ago; negative if a write has deleted it. */
static double draw_age(Prewarm *prewarm, const Record *record, double idle, double ttl)
{
    const Rates rates = prewarm_key_rates(prewarm, record->key, record->holder);
    if (!cache_stores_writes(prewarm->cache->spec) &&
        !random_chance(&prewarm->random, exp(-rates.writes * idle)))
        return -1;
    /* That use either stored the entry or was one of the hits that follow, which are spread over
     * the entry's life. A write or an eviction can end that life early. */
    const NodeStart *node = &prewarm->node_starts[record->holder];
    const double evictions = node->is_full ? rates.reads / expm1(rates.reads * node->idlest) : 0;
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

Time warm_expiry(Prewarm *prewarm, const Entry *entry, Time now)
{
    const CacheSpec *spec = prewarm->cache->spec;
    const Time ttl = draw_ttl_in_force(prewarm);
    /* Rounding adds half a step to the average life. */
    const double life = time_seconds(time_add(ttl, spec->ttl_step / 2));
    const double age = draw_age(prewarm, &entry->record, time_seconds(entry->expires), life);
    if (age < 0)
        return NO_ENTRY;
    const Time filled = now - time_round(fmin(age, PREWARM_LONGEST_SECONDS) * (double)TIME_SECOND);
    return cache_expiry(spec, filled, ttl);
}
