/* A whole replication as bytes, so that a merge can add it up exactly as a single run would. */
#pragma once

#include "model/simulate.h"

/* `traces` is the model's trace_digest. */
GBytes *replication_pack(const Model *model, uint64_t traces, const Replication *replication);

bool packed_is_undamaged(GBytes *bytes);

/* Takes undamaged bytes. NULL unless they are that replication of a model with the same results and
 * traces. */
Replication *replication_unpack(const Model *model, uint64_t traces, uint64_t number,
                                GBytes *bytes);
