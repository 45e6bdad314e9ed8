/* Settings of a cache that contradict each other, or that would have no effect. */
#include "tiers/cache/cache_spec.h"

static bool has_own_ttl(const TierSpec *tier)
{
    return cache_spec(tier)->ttl != TIME_NEVER;
}

static bool expires(const TierSpec *tier)
{
    return has_own_ttl(tier) || tier->gets_recorded_ttls;
}

static bool has_something_for_errors(const TierSpec *tier)
{
    return expires(tier) || cache_spec(tier)->on_error != ON_ERROR_SERVE_STALE;
}

static bool has_capacity(const TierSpec *tier)
{
    return cache_spec(tier)->capacity.max != UNLIMITED;
}

static bool makes_misses_wait(const TierSpec *tier)
{
    return cache_spec(tier)->leases || tier->calls.coalesce == COALESCE_NODE;
}

static bool polls(const TierSpec *tier)
{
    return cache_spec(tier)->poll_every > 0;
}

#define WITHOUT_LOCK "without 'coalesce: node' or 'leases: true'"

const Prerequisite CACHE_PREREQUISITES[] = {
    {"ttl_jitter", has_own_ttl, "without 'ttl'"},
    {"ttl_step", expires, "without 'ttl'"},
    {"stale_while_revalidate", expires, "without 'ttl'"},
    {"xfetch", expires, "without 'ttl'"},
    {"coalesce_expired", expires, "without 'ttl'"},
    {"on_error", has_something_for_errors,
     "without 'ttl', as 'serve-stale' serves expired entries"},
    {"eviction", has_capacity, "without 'capacity'"},
    {"coalesce_expired", makes_misses_wait, WITHOUT_LOCK},
    {"poll_every", makes_misses_wait, WITHOUT_LOCK},
    {"poll_for", makes_misses_wait, WITHOUT_LOCK},
    {"poll_for", polls, "without 'poll_every'"},
    {"write_back_after", cache_writes_back, "without 'write_policy: back'"},
    {0},
};

static bool has_jitter_beyond_ttl(const TierSpec *tier)
{
    return cache_spec(tier)->ttl_jitter.time > cache_spec(tier)->ttl;
}

static bool has_no_room_for_a_value(const TierSpec *tier)
{
    const Capacity capacity = cache_spec(tier)->capacity;
    return capacity.in_bytes && tier->keys.demand_count > 0 &&
           capacity.max < cache_smallest_value(tier);
}

void cache_spec_check(Reader *reader, const TierSpec *tier)
{
    if (tier_spec_ever(tier, has_jitter_beyond_ttl))
        reader_fail(reader, value_locate(tier->source, "ttl_jitter"),
                    "'ttl_jitter' is longer than 'ttl'; shorten it, or give it as a share");
    if (has_no_room_for_a_value(tier))
        reader_fail(reader, value_locate(tier->source, "capacity"),
                    "'capacity' is less than one value, as 'keys.size' is %s; raise it",
                    unit_format(UNIT_BYTES, (double)cache_smallest_value(tier)).text);
    if (cache_writes_back(tier) && tier->hot_keys.top > 0)
        reader_fail(reader, value_locate(tier->source, "hot_keys"),
                    "'hot_keys' cannot be used with 'write_policy: back', as each copy would save "
                    "its own writes; use 'through'");
}
