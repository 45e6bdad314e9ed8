/* Keys so popular that each is spread over several nodes, as sub-keys or as copies. A request for a
 * part keeps the key's own number, so versions and the tiers behind know nothing of it. */
#pragma once

#include "cluster/tier.h"

/* If the tier has `hot_keys`, picks them and takes over its entrance, before its kind opens. */
void hot_keys_open(Tier *tier);
/* Wraps the tier's `next`, once that is complete. */
void hot_keys_intercept(Tier *tier);

/* The nodes that hold a key's parts, of which two may be the same; NULL unless it is hot. */
const uint32_t *hot_keys_nodes(const Tier *tier, uint64_t key, uint32_t *count);

void hot_keys_end_interval(Tier *tier, const Interval *interval);

/* The visits in a scope beyond one for each call. */
double hot_keys_extra_visits(const Tier *tier, size_t scope);
