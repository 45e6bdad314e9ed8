/* A scenario's points in order, each with its replications. It reads only a little way ahead. */
#pragma once

#include "experiment/stats/variant_stats.h"
#include "experiment/thread_pool.h"
#include "results/parts.h"
#include "scenario/sweep/points.h"

typedef struct Pipeline Pipeline;

/* Simulates only the replications that fall to `part`. */
Pipeline *pipeline_create(const Scenario *scenario, RunPart part, ThreadPoolOptions options);
void pipeline_destroy(Pipeline *pipeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pipeline, pipeline_destroy)

typedef struct PipelineJob {
    SweepPoint *point;        /* a reference that the taker must release; NULL after the last */
    Replication *replication; /* the taker's too; it finished, or was overloaded */
    uint64_t job;             /* its place among all the replications of the whole run, from 0 */
} PipelineJob;

/* After an interrupt it delivers whatever had finished, and then fails. */
bool pipeline_take(Pipeline *pipeline, PipelineJob *item, GError **error);

/* Adds replications to a harvest that has its starting count, while a gate is unclear and the model
 * allows more. They go ahead of the later points. */
bool pipeline_resolve_gates(Pipeline *pipeline, VariantStats *stats, GError **error);

/* Fails for a replication that ends the whole run, an interrupted one included. `replication` may
 * be NULL, as from thread_pool_take. */
bool replication_check(const Replication *replication, const Variant *variant, GError **error);
