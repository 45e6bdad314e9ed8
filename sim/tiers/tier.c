#include "tiers/tier.h"

#include "routing/hot_keys.h"
#include "routing/membership.h"

static void follow_settings(Tier *tier)
{
    tier->router.orders_writes =
        tier->kind->orders_writes && tier->kind->orders_writes(&tier->spec);
    if (tier->next)
        edge_reconfigure(tier->next);
    visits_reconfigure(&tier->station);
}

static void reconfigure(Component *component)
{
    Tier *tier = (Tier *)component;
    station_reconfigure(&tier->station);
    if (tier->kind->reconfigure)
        tier->kind->reconfigure(tier);
    follow_settings(tier);
}

static bool read_data(Tier *tier, const Request *request, Service *service)
{
    if (request->operation != OPERATION_READ)
        return false;
    service->version = dataset_read(tier->dataset, request->key);
    return true;
}

/* A kind that only serves answers reads from the data, if it is the last of its chain. */
static ServiceRules service_rules(const Tier *tier)
{
    ServiceRules rules = tier->kind->rules;
    if (tier->kind->only_serves && !tier->behind) {
        assert(!rules.start);
        rules.start = tier->dataset->tracks_versions ? read_data : NULL;
        rules.answers_reads = true;
    }
    return rules;
}

static void open_nodes(Tier *tier)
{
    const TierSpec *spec = &tier->spec;
    Station *station = &tier->station;
    station_open(station, &tier->component, &spec->station, spec->node_list.count,
                 spec->node_list.initial_count);
    station_set_rules(station, tier, service_rules(tier), !tier->kind->is_replicated);
    station_load_open(&tier->load, station);

    router_open(&tier->router, station, tier_spec_routing(spec));
    membership_open(&tier->router);
    if (spec->placement.scheme->watches_load && tier_spec_read_time(spec) == 0)
        journal_note(
            tier_cluster(tier)->journal,
            "%s answers in no time, so '%s' placement sees no load; give it a service_time.",
            spec->name, spec->placement.scheme->name);
}

Tier *tier_open(Cluster *cluster, const TierSpec *spec, Tier *behind)
{
    assert((behind != NULL) == (spec->next != NULL));
    Tier *tier = MEMORY_NEW(cluster->memory, Tier, 1);
    tier->component = component_make(cluster, spec->name, &tier->spec, reconfigure);
    tier->spec = *spec;
    tier->kind = spec->kind;
    tier->behind = behind;
    tier->dataset = behind ? behind->dataset
                           : dataset_open(cluster->memory, cluster->timeline, spec->data,
                                          &tier->spec.keys, tier->component.seed);
    tallies_open(&tier->tallies, cluster->memory, cluster->timeline);
    open_nodes(tier);

    Layer *hot_key_calls = hot_keys_open(&tier->router, behind != NULL);
    if (behind) {
        behind->needs_ordered_replies = true;
        tier->next = edge_open(&tier->component, &tier->spec.calls,
                               changes_come_later(spec->changes), &behind->router, tier->dataset);
        edge_add_layer(tier->next, SLOT_HOT_KEYS, hot_key_calls);
    }
    if (tier->kind->open)
        tier->kind->open(tier);
    follow_settings(tier);
    return tier;
}

void tier_finish_opening(Tier *tier)
{
    const bool answers_alike_at_any_time =
        tier->station.rules.answers_reads && !tier->station.rules.start;
    const bool routes_plainly =
        tier->router.entrance == &tier->router.layer && !tier->spec.placement.scheme->watches_load;
    if (answers_alike_at_any_time && routes_plainly && !tier->needs_ordered_replies &&
        !changes_come_later(tier->spec.changes))
        visits_allow_computed_waits(&tier->station);
}

/* A last tier with nothing to prefetch finds its owners as quickly for the requests that reach it.
 */
static bool is_worth_preparing_behind(const Tier *tier)
{
    const Tier *behind = tier->behind;
    return behind && !tier->kind->answers_most && (behind->kind->prefetch || behind->behind);
}

void tier_prefetch(Tier *tier, uint16_t first_hint, const uint64_t *keys, size_t count)
{
    /* Further down a chain, what was prefetched would be gone before the requests came. */
    enum { MAX_DEPTH = 4 };
    for (int depth = 0; tier && depth < MAX_DEPTH; depth++) {
        if (tier->kind->prefetch || tier->router.sole_node == NO_OWNER) {
            const PrefetchBatch batch = router_prepare(&tier->router, first_hint, keys, count);
            if (tier->kind->prefetch)
                tier->kind->prefetch(tier, &batch);
        }
        tier = is_worth_preparing_behind(tier) ? tier->behind : NULL;
    }
}

void tier_change_members(Tier *tier, NodeRange nodes, bool join)
{
    for (uint32_t i = nodes.first; range_has(nodes, i); i++) {
        assert(tier->station.nodes[i].is_member != join);
        tier->station.nodes[i].is_member = join;
    }
    tier->station.has_changed_nodes = true;
    if (!join && tier->kind->forget)
        tier->kind->forget(tier, nodes, 1);
    membership_change(&tier->router);
    if (tier->kind->members_changed)
        tier->kind->members_changed(tier);
    membership_measure_change(&tier->router);
}

static uint64_t chain_revision(const Tier *tier)
{
    return tier ? tier->station.revision + chain_revision(tier->behind) : 0;
}

void tier_end_interval(Tier *tier, const Interval *interval)
{
    station_load_add_interval(&tier->load, &tier->station, interval, chain_revision(tier));
    server_times_end_interval(&tier->station.times, interval);
    if (tier->kind->end_interval)
        tier->kind->end_interval(tier, interval);
    tallies_end_interval(&tier->tallies, interval);
    hot_keys_end_interval(&tier->router, interval);

    recorder_sample(&tier->component.recorder, interval);
    station_load_clear_ended_scopes(&tier->load, &tier->station, interval);
    if (interval->ends_window)
        tier->tallies.scopes[SCOPE_WINDOW] = (Tally){0};
    if (interval->ends_point)
        tier->tallies.scopes[SCOPE_POINT] = (Tally){0};
}

void tier_close(Tier *tier)
{
    visits_close(&tier->station);
    if (!tier->behind)
        dataset_close(tier->dataset);
    if (tier->kind->close)
        tier->kind->close(tier);
}

double tier_sum(Reading reading)
{
    return tier_tally(reading)->sums[reading.which];
}

void tier_finish_with_data(Tier *tier, Visit *visit)
{
    Request *request = &visit->frame.request;
    assert(!tier->next);
    if (request->operation == OPERATION_READ)
        request->version = dataset_read(tier->dataset, request->key);
    else
        dataset_write(tier->dataset, request, tier_now(tier));
    visit_finish(visit, OUTCOME_OK);
}
