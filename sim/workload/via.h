/* A workload that can reach only some nodes of its tier. */
#pragma once

#include "tiers/tier.h"
#include "workload/workload_spec.h"

/* Resolves `via_names`, once the tier has all its nodes. */
void via_resolve(Reader *reader, WorkloadSpec *spec);

/* The layer through which the workload enters its tier. */
Layer *via_open(const WorkloadSpec *spec, Tier *tier);
