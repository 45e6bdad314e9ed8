#include "experiment/stats/backlogs.h"

#include "model/demand.h"

/* Whether its requests can pile up in something other than a queue for workers. Those that are only
 * in service are no backlog, however many they are. */
static bool can_wait_elsewhere(const WorkloadSpec *workload)
{
    for (const TierSpec *tier = workload->to; tier; tier = tier->next)
        if (tier->kind->delays_requests && tier->kind->delays_requests(tier))
            return true;
    return graph_any_edge_ever(workload, calls_retry);
}

/* Long random bursts hide a backlog's growth. But if nothing else changes, and the queue turns no
 * request away, an offered load over 100% shows it. */
static bool shows_growth_by_its_load(const Model *model, const TierSpec *tier)
{
    bool has_random_bursts = false;
    for (const WorkloadSpec *spec = model->workloads;
         spec < model->workloads + model->workload_count; spec++)
        has_random_bursts |= spec->arrivals.on_off.active.kind != DELAY_UNSET &&
                             !on_off_is_regular(&spec->arrivals.on_off);
    return has_random_bursts && !timeline_has_events(&model->timeline) &&
           !model->timeline.has_varying_load && tier->station.queue == UNLIMITED &&
           !tier->station.drop_expired;
}

static void find_for_workload(const Model *model, const WorkloadSpec *workload,
                              Trajectories trajectories, Backlog *backlogs, Backlog *own)
{
    const TierSpec *queue = NULL;
    for (const TierSpec *tier = workload->to; tier; tier = tier->next)
        queue = backlogs[tier->index].is_growing ? tier : queue;
    if (!queue)
        own->is_growing = can_wait_elsewhere(workload) && backlog_is_growing(trajectories);
    else if (shows_growth_by_its_load(model, queue) && workload->calls.timeout == TIME_NEVER)
        own->is_growing = backlog_ends_higher(trajectories);
    else
        own->is_growing = backlog_is_rising(trajectories);
    own->queue = own->is_growing ? queue : NULL;
    for (const TierSpec *tier = workload->to; own->queue && tier != queue->next; tier = tier->next)
        backlogs[tier->index].queue = queue;
}

void backlogs_find(const Model *model, const Trajectories *trajectories, const bool *is_overloaded,
                   Backlog *backlogs)
{
    for (size_t i = 0; i < model->tier_count; i++)
        backlogs[i] = (Backlog){.is_growing = backlog_is_growing(trajectories[i]) ||
                                              (is_overloaded[i] &&
                                               shows_growth_by_its_load(model, &model->tiers[i]) &&
                                               backlog_ends_higher(trajectories[i]))};
    for (size_t i = 0; i < model->workload_count; i++) {
        const uint32_t component = model_workload_component(model, i);
        find_for_workload(model, &model->workloads[i], trajectories[component], backlogs,
                          &backlogs[component]);
    }
}

bool backlogs_affect(const Model *model, const Backlog *backlogs, const CatalogEntry *entry)
{
    if (!(entry->metric->traits & METRIC_SERVICE_LEVEL) ||
        !timeline_span_has(&model->timeline, entry->scope, model->timeline.duration - 1))
        return false;
    const Backlog *backlog = &backlogs[entry->component];
    if (entry->subject == SUBJECT_WORKLOAD || g_str_has_prefix(entry->metric->name, "wait_"))
        return backlog->is_growing;
    /* One slow replica can fall behind for ever without holding up any client. */
    const bool is_replicated = model->tiers[entry->component].kind->is_replicated;
    return backlog->queue || (backlog->is_growing && !is_replicated);
}
