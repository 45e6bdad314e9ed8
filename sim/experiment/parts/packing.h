/* Serializes a whole replication, so that a merge can add it up exactly as a single run would. The
 * bytes carry a checksum, and a fingerprint of the model and traces that they come from. */
#pragma once

#include "model/simulate.h"
#include "scenario/sweep/points.h"

#include <stdatomic.h>

/* Hashes the contents of the point's traces and rate curves. The digest is 0 if it has none. Each
 * file is read only once for the whole scenario. */
bool trace_digest(const SweepPoint *point, const atomic_bool *interrupt, uint64_t *digest,
                  GError **error);

/* `traces` is the model's trace_digest. */
GBytes *replication_pack(const Model *model, uint64_t traces, const Replication *replication);

/* Whether the checksum matches. */
bool packed_is_undamaged(GBytes *bytes);

/* The bytes must be undamaged. Returns NULL unless they are replication `number` of a model with
 * the same results and traces. */
Replication *replication_unpack(const Model *model, uint64_t traces, uint64_t number,
                                GBytes *bytes);
