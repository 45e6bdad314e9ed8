/* Closed forms for caches under Poisson reads. Rates are per second, and times are in seconds. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The mean number of fetches of one key after it expires, when every miss fetches. */
double stampede_herd(double rate, double refill);

/* The mean number of readers that refresh under XFetch, when rate × refill is large. */
double xfetch_refreshers(double beta);

/* The hit ratio of one key with a TTL. Unless `single_fill` is set, every miss fetches, and each of
 * those fills resets the TTL. */
double ttl_hit_ratio(double rate, double ttl, double refill, bool single_fill);

/* The hit ratio of an LRU cache over Zipf keys, by Che's approximation. */
double lru_hit_ratio(double exponent, uint64_t keys, uint64_t entries);
/* The inverse of lru_hit_ratio: the number of entries that gives this hit ratio. */
double lru_entries_for(double exponent, uint64_t keys, double hit_ratio);
