/* Spreads a tier's most popular keys over several nodes, as sub-keys or as copies. */
#pragma once

#include "routing/router.h"

/* Adds a layer to the tier's entrance, if it has `hot_keys`. A write to a key with copies goes to
 * the first copy, and then to the others. If the tier `calls_next`, the first passes the write on,
 * and this returns a layer that must then be the outermost of those calls. Otherwise it returns
 * NULL. */
Layer *hot_keys_open(Router *router, bool calls_next);

/* The `count` nodes of a key's parts, or NULL if it is not hot. */
const uint32_t *hot_keys_nodes(const Router *router, uint64_t key, uint32_t *count);

void hot_keys_end_interval(Router *router, const Interval *interval);

/* The visits in a span beyond one for each call. */
double hot_keys_extra_visits(const Router *router, size_t scope);
