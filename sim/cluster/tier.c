#include "cluster/tier.h"

#include "cluster/balancing.h"
#include "cluster/hot_keys.h"
#include "cluster/membership.h"
#include "cluster/ring_curves.h"
#include "cluster/serving.h"
#include "cluster/visit.h"

#include <math.h>

static void reconfigure(Component *component)
{
    Tier *tier = (Tier *)component;
    serving_review(tier);
    if (tier->kind->reconfigure)
        tier->kind->reconfigure(tier);
    for (uint32_t node = 0; node < tier->spec.node_list.count; node++)
        visits_dispatch(tier, node);
}

static void open_nodes(Tier *tier)
{
    const Cluster *cluster = tier_cluster(tier);
    const NodeList *node_list = &tier->spec.node_list;
    tier->nodes = MEMORY_NEW(cluster->memory, Node, node_list->count);
    for (uint32_t i = 0; i < node_list->count; i++)
        tier->nodes[i] = (Node){.slowdown = 1, .is_member = i < node_list->initial_count};
    tier->load = loads_create(cluster->memory, cluster->timeline, 1);
    node_loads_open(&tier->node_loads, cluster->memory, cluster->timeline, node_list->count);
    tier->work = MEMORY_NEW(cluster->memory, WorkSinceChange, node_list->count);
    tier->trajectory = trajectory_make(cluster->memory, cluster->timeline);
    balancing_open(tier);
    membership_open(tier);
    hot_keys_open(tier);
    if (cluster->is_first)
        ring_curves_record(tier);
}

Tier *tier_open(Cluster *cluster, const TierSpec *spec, Tier *behind)
{
    Tier *tier = MEMORY_NEW(cluster->memory, Tier, 1);
    tier->component = component_make(cluster, spec->name, &tier->spec, reconfigure);
    tier->entrance = (Layer){.call = visit_enter, .cluster = cluster};
    tier->spec = *spec;
    tier->kind = spec->kind;
    tier->behind = behind;
    tier->dataset = behind ? behind->dataset
                           : dataset_open(cluster->memory, cluster->timeline, &tier->spec,
                                          tier->component.seed);
    tier->has_changed_nodes = true;
    server_times_open(&tier->times, cluster->memory, cluster->timeline);
    foresight_open(tier);

    tier->placement_random = random_stream(tier->component.seed, "placement");
    tier->balancer = (Balancer){.random = &tier->placement_random};
    tallies_open(&tier->tallies, cluster->memory, cluster->timeline);
    open_nodes(tier);
    serving_open(tier);

    const CallSite site = {.caller = &tier->component,
                           .spec = &tier->spec.calls,
                           .changes = changes_come_later(spec->changes),
                           .dataset = tier->dataset,
                           .extra_reads = &tier->extra_reads};
    if (behind) {
        behind->has_watchful_callers = true;
        tier->next = calls_open(&site, &behind->entrance);
    }
    if (tier->kind->open)
        tier->kind->open(tier);
    if (behind)
        tier->next = coalesce_open(&site, tier->next);
    hot_keys_intercept(tier);
    return tier;
}

uint32_t tier_holder(const Tier *tier, const Visit *visit)
{
    if (visit->is_directed || tier->placement->scheme->choose)
        return visit->frame.node;
    return placement_owner(tier->placement, visit->frame.request.key);
}

/* Completes a sum of (end - start) by ending at `now` the `open` ones that still lack an end, and
 * starts them again from there. */
static double take_time(uint64_t *sum, uint64_t open, Time now)
{
    const uint64_t ends = open * (uint64_t)now;
    const uint64_t total = *sum + ends;
    *sum = -ends;
    return (double)total;
}

/* `idle` is the sample of a node that is in service and has no work. */
static LoadSample take_sample(Tier *tier, uint32_t index, const LoadSample *idle, Time now)
{
    Node *node = &tier->nodes[index];
    const bool is_in_service = tier_node_is_in_service(tier, index);
    LoadSample sample = is_in_service ? *idle : (LoadSample){0};
    sample.requests = (double)node->requests;
    sample.started = sample.requests - (double)node->unstarted;
    sample.queue_max = (double)node->queue_max;
    sample.busy_ns = take_time(&node->busy_ns, node->busy, now);
    sample.waiting_ns = take_time(&node->waiting_ns, node->waiting, now);
    if (is_in_service) {
        sample.in_service.requests = sample.requests;
        sample.in_service.busy_ns = sample.busy_ns;
    }
    sample.served_ns = (double)node->served_ns;
    sample.wasted_ns = (double)node->wasted_ns;
    node->requests = 0;
    node->unstarted = 0;
    node->served_ns = 0;
    node->wasted_ns = 0;
    node->queue_max = node->waiting;
    return sample;
}

static void wake_nodes(Tier *tier, const Interval *interval, double workers)
{
    NodeLoads *loads = &tier->node_loads;
    const bool wakes_all =
        interval->ends_span || workers != loads->workers || tier->has_changed_nodes;
    for (uint32_t node = 0; loads->awake_count < loads->count && node < loads->count; node++)
        if ((wakes_all || tier->nodes[node].requests > 0) && node_loads_is_asleep(loads, node))
            node_loads_wake(loads, node, interval);
}

static bool is_idle_in_service(const void *context, uint32_t index)
{
    const Tier *tier = context;
    const Node *node = &tier->nodes[index];
    return tier_node_is_in_service(tier, index) && node->busy == 0 && node->waiting == 0;
}

/* The requests since the last cut that each node in service would have had with an even spread. */
static double even_share(Tier *tier)
{
    if (tier->has_changed_nodes) {
        tier->nodes_in_service = 0;
        for (uint32_t node = 0; node < tier->spec.node_list.count; node++)
            tier->nodes_in_service += tier_node_is_in_service(tier, node);
    }
    const NodeLoads *loads = &tier->node_loads;
    uint64_t requests = 0;
    for (const uint32_t *node = loads->awake; node < loads->awake + loads->awake_count; node++)
        if (tier_node_is_in_service(tier, *node))
            requests += tier->nodes[*node].requests;
    return (double)requests / MAX(tier->nodes_in_service, 1);
}

static uint64_t chain_revision(const Tier *tier)
{
    return tier ? tier->revision + chain_revision(tier->behind) : 0;
}

/* A message to a dead replica is never any other node's work. */
static bool is_offered(const Tier *tier, uint32_t node)
{
    return tier_node_is_up(tier, node) || !tier->kind->enters_anywhere;
}

/* Under contention requests pile up in service, as each slows the others. */
static uint64_t count_backlog(const Tier *tier)
{
    uint64_t count = tier->waiting;
    for (uint32_t i = 0; tier->spec.contention.per_request > 0 && i < tier->spec.node_list.count;
         i++)
        count += tier->nodes[i].busy;
    return count;
}

static void record_loads(Tier *tier, const Interval *interval)
{
    const double workers = tier->spec.workers == UNLIMITED ? INFINITY : (double)tier->spec.workers;
    const Time window_index = interval->from / tier->load->window;
    NodeLoads *loads = &tier->node_loads;
    wake_nodes(tier, interval, workers);
    const LoadSample idle = load_idle_sample(interval, workers, even_share(tier));
    tier->has_changed_nodes = false;

    const uint64_t revision = chain_revision(tier);
    const double usual_ns = tier->total_work_ns / fmax(tier->total_started, 1);
    LoadSample pooled = node_loads_add_sleepers(loads, interval, workers, &idle);
    for (const uint32_t *node = loads->awake; node < loads->awake + loads->awake_count; node++) {
        LoadSample sample = take_sample(tier, *node, &idle, interval->to);
        if (is_offered(tier, *node))
            sample.needed_ns = offered_work_add(&tier->work[*node], revision, &sample, usual_ns);
        load_add_interval(&loads->each[*node], interval, window_index, &sample);
        load_sample_add(&pooled, &sample);
    }
    pooled.queue_max = (double)tier->queue_max;
    tier->queue_max = tier->waiting;
    load_add_interval(tier->load, interval, window_index, &pooled);
    tier->total_work_ns += pooled.busy_ns;
    tier->total_started += pooled.started;
    trajectory_step(&tier->trajectory, interval)->requests += (float)pooled.requests;
    trajectory_note_backlog(&tier->trajectory, interval, count_backlog(tier));
}

void tier_end_interval(Tier *tier, const Interval *interval)
{
    record_loads(tier, interval);
    server_times_end_interval(&tier->times, interval);
    if (tier->kind->end_interval)
        tier->kind->end_interval(tier, interval);
    tallies_end_interval(&tier->tallies, interval);
    hot_keys_end_interval(tier, interval);

    recorder_sample(&tier->component.recorder, interval);
    node_loads_clear_ended_scopes(&tier->node_loads, interval, is_idle_in_service, tier);
    load_clear_ended_scopes(tier->load, interval);
    if (interval->ends_window)
        tier->tallies.scopes[SCOPE_WINDOW] = (Tally){0};
    if (interval->ends_point)
        tier->tallies.scopes[SCOPE_POINT] = (Tally){0};
}

void tier_close(Tier *tier)
{
    visits_close(tier);
    if (!tier->behind)
        dataset_close(tier->dataset);
    if (tier->kind->close)
        tier->kind->close(tier);
}

double tier_sum(Reading reading)
{
    return tier_tally(reading)->sums[reading.which];
}
