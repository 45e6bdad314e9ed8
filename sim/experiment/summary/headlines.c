#include "experiment/summary/headlines.h"

#include <string.h>

typedef struct RowChooser {
    Arena *arena;
    const Model *model;
    GArray *rows;
} RowChooser;

static void add_name(RowChooser *chooser, const char *name, bool is_optional)
{
    const CatalogEntry *entry = catalog_find(&chooser->model->catalog, name);
    if (!entry)
        return;
    for (guint i = 0; i < chooser->rows->len; i++)
        if (g_array_index(chooser->rows, RowRecord, i).metric == entry->name)
            return;
    g_array_append_vals(chooser->rows, &(RowRecord){entry->name, is_optional}, 1);

    if (catalog_is_latency(entry)) {
        const Model *model = chooser->model;
        const char *owner = entry->subject == SUBJECT_WORKLOAD
                                ? model->workloads[entry->component - model->tier_count].name
                                : model->tiers[entry->component].name;
        const char *span = entry->name + strlen(owner) + 1 + strlen(entry->metric->name);
        add_name(chooser, arena_printf(chooser->arena, "%s.success%s", owner, span), false);
    }
}

static void add(RowChooser *chooser, const char *owner, const char *rest)
{
    add_name(chooser, arena_printf(chooser->arena, "%s%s", owner, rest), true);
}

static void add_tier(RowChooser *chooser, const TierSpec *tier)
{
    const bool has_many_nodes = tier->node_list.count > 1;
    for (const char *const *name = tier->kind->headlines; name && *name; name++)
        add(chooser, tier->name, arena_printf(chooser->arena, ".%s", *name));
    if (!tier->next) {
        add(chooser, tier->name, ".rate");
        add(chooser, tier->name, ".peak_rate");
    }
    add(chooser, tier->name, has_many_nodes ? "/max.utilization" : ".utilization");
    add(chooser, tier->name, ".queue_max");
    add(chooser, tier->name, ".wasted_work");
    /* Fewer keys than nodes cannot be spread evenly, whatever the placement. */
    if (has_many_nodes && tier->keys.key_count >= tier->node_list.count)
        add(chooser, tier->name, ".imbalance");
    if (has_many_nodes)
        add(chooser, tier->name, ".remap_fraction");
}

static bool alters_attempts(const CallSpec *calls)
{
    return calls->retry.attempts > 1 || calls->hedge != TIME_NEVER || calls->breaker.failures > 0 ||
           calls->fanout > 1;
}

/* Only a caller who gives up or tries again can keep a system down. */
static bool may_stay_down(const WorkloadSpec *spec)
{
    const CallSpec *calls = &spec->calls;
    for (const TierSpec *tier = spec->to; tier; calls = &tier->calls, tier = tier->next)
        if (calls->timeout != TIME_NEVER || calls->retry.attempts > 1)
            return true;
    return false;
}

static void add_overload(RowChooser *chooser, const WorkloadSpec *spec)
{
    if (alters_attempts(&spec->calls))
        add(chooser, spec->name, ".amplification");
    if (!timeline_has_events(&chooser->model->timeline) || !may_stay_down(spec))
        return;
    add_name(chooser, arena_printf(chooser->arena, "%s.recovered", spec->name), false);
    add(chooser, spec->name, ".recovery_time");
}

static void add_defaults(RowChooser *chooser)
{
    static const char *const of_workloads[] = {".latency_mean", ".latency_p99", ".stale_reads"};
    const Model *model = chooser->model;
    for (const WorkloadSpec *spec = model->workloads;
         spec < model->workloads + model->workload_count; spec++) {
        add_name(chooser, arena_printf(chooser->arena, "%s.success", spec->name), false);
        if (spec->clients > 0)
            add(chooser, spec->name, ".goodput");
        for (size_t i = 0; i < G_N_ELEMENTS(of_workloads); i++)
            add(chooser, spec->name, of_workloads[i]);
        add_overload(chooser, spec);
    }
    for (size_t i = 0; i < model->tier_count; i++)
        add_tier(chooser, &model->tiers[i]);
}

const RowRecord *headlines_choose(Arena *arena, const Variant *variant, size_t *count)
{
    RowChooser chooser = {arena, &variant->model, g_array_new(FALSE, FALSE, sizeof(RowRecord))};
    for (size_t i = 0; i < variant->gate_count; i++)
        add_name(&chooser, variant->gates[i].metric, false);
    for (size_t i = 0; variant->show && i < variant->show->count; i++)
        add_name(&chooser, variant->show->items[i].value->text, false);
    if (!variant->show)
        add_defaults(&chooser);
    return arena_adopt_array(arena, chooser.rows, count);
}
