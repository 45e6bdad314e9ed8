#include "model/model.h"

#include "cluster/calls/fanout.h"
#include "cluster/membership.h"

#include <math.h>
#include <string.h>

/* A client, a timeout and a visit or two. */
enum { FRAMES_A_REQUEST = 4, BYTES_A_VERSION = 96, BASE_BYTES = 1 << 20 };

bool tier_leads_to(const TierSpec *from, const TierSpec *tier)
{
    while (from && from != tier)
        from = from->next;
    return from != NULL;
}

const TierSpec *tier_last(const TierSpec *from)
{
    while (from->next)
        from = from->next;
    return from;
}

/* A rate may be infinite between two changes at one instant. */
static double arrivals_within(const Model *model, const WorkloadSpec *spec, Time span)
{
    return span > 0 ? workload_spec_rate(spec, model->grid.duration) * time_seconds(span) : 0;
}

double model_expected_arrivals(const Model *model, const WorkloadSpec *initial)
{
    WorkloadSpec spec = *initial;
    double requests = 0;
    Time since = 0;
    for (size_t i = 0; i < initial->changes.count; i++) {
        const TimedPatch *change = &initial->changes.list[i];
        requests += arrivals_within(model, &spec, change->at - since);
        since = change->at;
        patch_apply(change->patch, &spec);
    }
    return requests + arrivals_within(model, &spec, model->grid.duration - since);
}

double model_expected_requests(const Model *model)
{
    double requests = 0;
    for (const WorkloadSpec *spec = model->workloads;
         spec < model->workloads + model->workload_count; spec++)
        requests += model_expected_arrivals(model, spec) * fanout_leaves(&spec->calls, spec->to);
    return requests;
}

double model_expected_heartbeats(const Model *model)
{
    double rate = 0;
    for (const TierSpec *tier = model->tiers; tier < model->tiers + model->tier_count; tier++)
        rate += tier->kind->idle_rate ? tier->kind->idle_rate(tier) : 0;
    return rate * time_seconds(model->grid.duration);
}

double model_expected_setup(const Model *model)
{
    double steps = 0;
    for (const TierSpec *tier = model->tiers; tier < model->tiers + model->tier_count; tier++) {
        steps += membership_expected_cost(tier).steps;
        if (tier->kind->expected_setup)
            steps += tier->kind->expected_setup(tier);
    }
    return steps;
}

static double workload_memory(const Model *model, const WorkloadSpec *spec)
{
    const double requests = model_expected_arrivals(model, spec);
    const double rate = requests / time_seconds(model->grid.duration);
    const double in_flight = fmin(rate * tier_spec_read_time(spec->to), requests) +
                             (double)spec->clients + (double)spec->arrivals.bursts.size;
    double written = tier_last(spec->to)->data.tracks_versions
                         ? requests * workload_spec_changing_share(spec)
                         : 0;
    if (spec->keys.order != ORDER_MONOTONIC)
        written = fmin(written, (double)spec->keys.count);
    return in_flight * fanout_leaves(&spec->calls, spec->to) * FRAMES_A_REQUEST * FRAME_BYTES +
           written * BYTES_A_VERSION;
}

double model_expected_memory(const Model *model)
{
    const Grid *grid = &model->grid;
    double bytes = BASE_BYTES +
                   (double)(model->catalog.series_count * grid->point_count * sizeof(SeriesPoint));
    for (const TierSpec *tier = model->tiers; tier < model->tiers + model->tier_count; tier++) {
        bytes += (double)(tier->roster.count *
                          (sizeof(Node) + grid_scope_count(grid) * sizeof(LoadTally)));
        if (tier->kind->expected_memory)
            bytes += tier->kind->expected_memory(tier, time_seconds(grid->duration));
    }
    for (size_t i = 0; i < model->workload_count; i++)
        bytes += workload_memory(model, &model->workloads[i]);
    return bytes;
}
