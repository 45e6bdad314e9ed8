#include "model/assembly.h"

static Tier *open_tier(Assembly *assembly, const TierSpec *spec)
{
    Tier **tier = &assembly->tiers[spec->index];
    if (!*tier) {
        Tier *behind = spec->next ? open_tier(assembly, spec->next) : NULL;
        *tier = tier_open(&assembly->cluster, spec, behind);
        assembly->cluster.components[spec->index] = &(*tier)->component;
    }
    return *tier;
}

void assembly_open(Assembly *assembly, const Model *model, Memory *memory, Journal *journal,
                   uint64_t replication)
{
    Cluster *cluster = &assembly->cluster;
    assembly->model = model;
    *cluster = (Cluster){
        .frames = {.memory = memory},
        .memory = memory,
        .timeline = &model->timeline,
        .journal = journal,
        .seed = seed_for_replication(model->seed, replication),
        .max_iterations = (uint64_t)model_max_iterations(model),
        .is_first = replication == 1,
        .workload_count = model->workload_count,
        .hint_count = hints_count_for(model->workload_count),

    };
    clock_open(&cluster->clock, memory);
    cluster->no_hints = MEMORY_NEW(memory, PrefetchHints, 1);
    *cluster->no_hints = hints_make(cluster);

    cluster->components =
        MEMORY_NEW(memory, Component *, model->tier_count + model->workload_count);
    cluster->origins = MEMORY_NEW(memory, Origin, model->workload_count);
    assembly->tiers = MEMORY_NEW(memory, Tier *, model->tier_count);
    assembly->workloads = MEMORY_NEW(memory, Workload *, model->workload_count);

    for (size_t i = 0; i < model->tier_count; i++)
        open_tier(assembly, &model->tiers[i]);
    for (size_t i = 0; i < model->workload_count; i++) {
        const WorkloadSpec *spec = &model->workloads[i];
        assembly->workloads[i] =
            workload_open(cluster, spec, assembly->tiers[spec->to->index], assembly->workloads, i);
        cluster->components[model_workload_component(model, i)] =
            &assembly->workloads[i]->component;
    }
    for (size_t i = 0; i < model->tier_count; i++)
        tier_finish_opening(assembly->tiers[i]);
}

Probe assembly_probe(Assembly *assembly, const CatalogEntry *entry)
{
    const Component *component = assembly->cluster.components[entry->component];
    if (entry->subject == SUBJECT_WORKLOAD)
        return (Probe){entry->metric, &((const Workload *)component)->request_stats};
    const Tier *tier = (const Tier *)component;
    switch (entry->subject) {
    case SUBJECT_POOLED_LOAD:
        return (Probe){entry->metric, tier->load.pooled};
    case SUBJECT_NODE:
        return (Probe){entry->metric, &tier->load.nodes.each[entry->node]};
    case SUBJECT_PICKED_NODE:
        return node_loads_pick(assembly->cluster.memory, &tier->load.nodes, entry->metric,
                               (Pick)entry->node);
    default:
        return (Probe){entry->metric, tier};
    }
}

void assembly_record_series(Assembly *assembly, SeriesPoint *points)
{
    const Model *model = assembly->model;
    for (size_t i = 0; i < model->catalog.count; i++) {
        const CatalogEntry *entry = &model->catalog.entries[i];
        if (entry->series < 0)
            continue;
        SeriesPoint *own_points = points + (size_t)entry->series * model->timeline.point_count;
        recorder_track(&assembly->cluster.components[entry->component]->recorder,
                       assembly->cluster.memory,
                       (Track){assembly_probe(assembly, entry), own_points});
    }
}

char *assembly_describe_overload(const Assembly *assembly)
{
    const Tier *fullest = NULL;
    const Node *longest = NULL;
    uint64_t held = 0;
    for (size_t i = 0; assembly->tiers && i < assembly->model->tier_count; i++) {
        const Tier *tier = assembly->tiers[i];
        for (uint32_t n = 0; tier && n < tier->spec.node_list.count; n++) {
            const Node *node = &tier->station.nodes[n];
            held += node->waiting + node->busy;
            if (!longest || node->waiting + node->busy / 2 > longest->waiting + longest->busy / 2) {
                fullest = tier;
                longest = node;
            }
        }
    }
    /* A request holds a few frames, and all the rest of the memory is per-key state. */
    if (!longest || held * FRAME_BYTES < assembly->cluster.memory->used / 32)
        return g_strdup("no queue was long, so it was the keys, nodes or clients that needed it");
    return g_strdup_printf("%s/%s had %s requests in its queue and %s in service",
                           fullest->spec.name,
                           fullest->spec.node_list.nodes[longest - fullest->station.nodes].name,
                           unit_format(UNIT_COUNT, (double)longest->waiting).text,
                           unit_format(UNIT_COUNT, (double)longest->busy).text);
}
