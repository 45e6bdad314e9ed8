/* Simulates one part of a run, and stores its replications for a later merge. */
#include "experiment/parts/parts.h"

#include "experiment/parts/packing.h"
#include "experiment/pipeline.h"
#include "results/writing.h"

/* Short replications share a commit. */
enum { MAX_PENDING_BYTES = 4 << 20 };

typedef struct PackedReplication {
    uint64_t job;
    GBytes *bytes;
} PackedReplication;

static void store(Results *results, int64_t run, GArray *pending)
{
    results_begin_writing(results, run);
    for (guint i = 0; i < pending->len; i++) {
        g_autoptr(GBytes) bytes = g_array_index(pending, PackedReplication, i).bytes;
        results_add_replication(results, run, g_array_index(pending, PackedReplication, i).job,
                                bytes);
    }
    results_end_writing(results);
    g_array_set_size(pending, 0);
}

static void simulate_part(Pipeline *pipeline, Results *results, int64_t run,
                          const atomic_bool *interrupt, GError **error)
{
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(PackedReplication));
    size_t pending_bytes = 0;
    PipelineJob item;
    while (results_check(results, error) && pipeline_take(pipeline, &item, error) && item.point) {
        g_autoptr(SweepPoint) point = item.point;
        g_autoptr(Replication) replication = item.replication;
        uint64_t traces = 0;
        if (!trace_digest(point, interrupt, &traces, error))
            break;
        const PackedReplication packed = {
            item.job, replication_pack(&point->variant.model, traces, replication)};
        g_array_append_val(pending, packed);
        pending_bytes += g_bytes_get_size(packed.bytes);
        if (pending_bytes > MAX_PENDING_BYTES) {
            store(results, run, pending);
            pending_bytes = 0;
        }
    }
    store(results, run, pending);
}

int64_t part_run(const Scenario *scenario, Results *results, RunPart part,
                 ThreadPoolOptions options, GError **error)
{
    g_autofree char *chosen = g_strjoinv("\n", (char **)scenario->chosen);
    const int64_t run = experiment_begin(scenario, results, error);
    if (run == 0)
        return 0;
    results_add_part(results, run, part, chosen);

    GError *failure = NULL;
    Pipeline *pipeline = pipeline_create(scenario, part, options);
    simulate_part(pipeline, results, run, options.interrupt, &failure);
    pipeline_destroy(pipeline);
    g_autofree char *status = part_status(part);
    return experiment_end(results, run, status, failure, error);
}
