/* One workload's traffic as it is expected to reach one tier. model/demand.h works it out. */
#pragma once

#include "keys/key_list.h"
#include "keys/keys.h"

typedef struct KeyRange {
    uint64_t first;
    uint64_t count;
} KeyRange;

/* Keys that a `set` event brings. */
typedef struct LaterKeys {
    KeyRange range;
    int64_t since; /* in nanoseconds */
} LaterKeys;

/* What one tier on the way does to the reads of each key. A popular key loses a larger share of
 * them than a rare one does at a cache, or at a limit for each key. */
typedef struct Thinning {
    const struct Thinning *earlier; /* the tier before; NULL for the first */
    double factor;                  /* for every key alike */
    double max_rate;                /* for one key; 0 for no limit */
    double flight_time; /* in seconds, for which further reads of a key join the one that is sent */

    /* For a cache, whose nodes each hold a key apart if there are several `copies`: */
    double copies;        /* 0 for any other tier */
    double crowd;         /* the reads of these keys from all workloads ÷ this one's */
    double expiry_rate;   /* 1 ÷ the TTL */
    double invalidations; /* per second, for all the keys together */
    double eviction_time; /* Che's characteristic time; infinite if nothing is evicted */
} Thinning;

/* Rates are per second, at the start of the run. */
typedef struct Demand {
    const KeysSpec *keys;          /* at the start */
    const KeyList *listed;         /* a trace's keys, in place of those of `keys`; or NULL */
    const LaterKeys *later_ranges; /* in time order */
    size_t later_range_count;

    double reads; /* of keys that exist */
    double absent_reads;
    double writes; /* deletes included */
    double deletes;
    double sent_reads;        /* by the workload itself */
    const Thinning *thinning; /* from those to `reads`; the last tier's comes first */

    double cost; /* in a limiter's tokens */
    double sources;
    const uint32_t *via;     /* the only nodes of this tier that it can reach */
    uint32_t via_count;      /* 0 for all */
    bool reaches_every_node; /* each node gets all of this traffic, as under `fanout: all` */
} Demand;

static inline double demand_requests(const Demand *demand)
{
    return demand->reads + demand->absent_reads + demand->writes;
}

/* The reads a second of a key that has this share of the workload's requests. */
double demand_key_reads(const Demand *demand, double share);

/* The sum over all its keys of `term`, which is given each key's share of the requests. */
double demand_sum(const Demand *demand, double (*term)(const void *context, double share),
                  const void *context);

/* About how many different keys are among so many seconds of its reads and of its writes. */
double demand_distinct_keys(const Demand *demand, double read_seconds, double write_seconds);

/* The share of a key's reads that miss at a cache, given their rate and the key's share. */
double thinning_miss_ratio(const Thinning *cache, double reads, double share);

/* Passes the demand through one more tier. Writes and absent reads follow its `factor` alone. */
void demand_thin(Arena *arena, Demand *demand, Thinning thinning);
