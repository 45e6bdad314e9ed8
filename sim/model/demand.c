#include "model/demand.h"

#include "tiers/tier.h"

#include <math.h>

/* Rates depend on latencies, as in a closed loop, and latencies on how many reads hit. So the
 * traffic is followed again, with the latencies that the last round gave, until those settle. */
enum { MAX_ROUNDS = 12 };

/* What a round has found out about one tier. */
typedef struct TierEstimate {
    double passed_share; /* of the requests that it serves, those that go on to `next` */
    double seconds;      /* until it replies, without any queue */
} TierEstimate;

/* One workload's traffic, at the tier that it has got to. */
typedef struct Flow {
    const WorkloadSpec *workload;
    double rate;
    const TierSpec *tier; /* NULL once it has passed the last */
    Demand demand;
    double branches; /* that fan-outs have made of each request so far */
    double latency;  /* of a request, on average, in the tiers so far */
} Flow;

static void add_range(GArray *ranges, KeyRange range, Time since)
{
    const KeyRange *last =
        ranges->len > 0 ? &g_array_index(ranges, LaterKeys, ranges->len - 1).range : NULL;
    if (!last || last->first != range.first || last->count < range.count)
        g_array_append_vals(ranges, &(LaterKeys){range, since}, 1);
}

static void list_later_keys(Arena *arena, const WorkloadSpec *workload, Demand *demand)
{
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(LaterKeys));
    WorkloadSpec state = *workload;
    const Celebrity *listed = state.keys.celebrities.list;
    for (size_t position = 0; changes_step(workload->changes, &position, &state);) {
        const KeysSpec *keys = &state.keys;
        const Time at = workload->changes.list[position - 1].at;
        if (keys->first != workload->keys.first || keys->count > workload->keys.count)
            add_range(ranges, (KeyRange){keys->first, keys->count}, at);
        for (size_t i = 0; keys->celebrities.list != listed && i < keys->celebrities.count; i++)
            add_range(ranges, (KeyRange){keys->celebrities.list[i].key, 1}, at);
        listed = keys->celebrities.list;
    }
    demand->later_ranges = arena_adopt_array(arena, ranges, &demand->later_range_count);
}

static void call_tier(Arena *arena, Flow *flow, const CallSpec *calls, const TierSpec *tier)
{
    flow->tier = tier;
    flow->demand.reaches_every_node = calls->fanout == FANOUT_ALL;
    if (calls->fanout <= 1 || calls->fanout == FANOUT_ALL)
        return;
    flow->branches *= (double)calls->fanout;
    demand_thin(arena, &flow->demand, (Thinning){.factor = (double)calls->fanout});
}

/* Each of `callers` has flights of its own. Those who join one wait as long as if they had called.
 */
static void coalesce(Arena *arena, Flow *flow, double callers, double seconds)
{
    const double before = demand_requests(&flow->demand);
    demand_thin(arena, &flow->demand, (Thinning){.factor = 1, .flight_time = seconds / callers});
    if (before > 0)
        flow->branches *= demand_requests(&flow->demand) / before;
}

static void start_flow(Arena *arena, Flow *flow, const TierEstimate *estimates)
{
    const WorkloadSpec *workload = flow->workload;
    const double changing = workload_spec_changing_share(workload);
    const double reads = flow->rate * (1 - changing);
    flow->demand = (Demand){
        .keys = &workload->keys,
        .listed = workload->trace.keys,
        .reads = reads * (1 - workload->keys.absent),
        .absent_reads = reads * workload->keys.absent,
        .writes = flow->rate * changing,
        .deletes = flow->rate * workload->delete_share,
        .sent_reads = reads * (1 - workload->keys.absent),
        .cost = workload->cost,
        .sources = (double)workload->sources,
        .via = workload->via,
        .via_count = workload->via_count,
    };
    list_later_keys(arena, workload, &flow->demand);
    flow->branches = 1;
    flow->latency = 0;
    if (workload->calls.coalesce != COALESCE_NONE)
        coalesce(arena, flow,
                 workload->calls.coalesce == COALESCE_SOURCE ? (double)workload->sources : 1,
                 estimates[workload->to->index].seconds);
    call_tier(arena, flow, &workload->calls, workload->to);
}

/* Turns what arrives at the tier into what it sends on. */
static void pass_through(Arena *arena, const TierSpec *tier, Demand *demands, size_t count,
                         TierEstimate *estimates)
{
    const double nodes = tier->node_list.initial_count;
    double visits = 0;
    for (size_t i = 0; i < count; i++)
        visits += demand_requests(&demands[i]) * (demands[i].reaches_every_node ? nodes : 1);
    const double busy_workers =
        visits * (tier->kind->holds_worker ? estimates[tier->index].seconds
                                           : delay_typical(&tier->station.service_time));
    const double served_share = fmin((double)tier->station.workers * nodes / busy_workers, 1);
    for (size_t i = 0; served_share < 1 && i < count; i++)
        demand_thin(arena, &demands[i], (Thinning){.factor = served_share});
    if (tier->kind->pass_on)
        tier->kind->pass_on(arena, tier, demands, count);
    double passed = 0;
    for (size_t i = 0; i < count; i++) {
        if (demands[i].reaches_every_node)
            demand_thin(arena, &demands[i], (Thinning){.factor = nodes});
        demands[i].via_count = 0;
        passed += demand_requests(&demands[i]);
    }
    estimates[tier->index].passed_share = fmin(passed / (visits * served_share), 1);
}

/* Every flow that will ever reach the tier must have done so. */
static void follow_into_tier(Arena *arena, TierSpec *tier, Flow *flows, size_t flow_count,
                             TierEstimate *estimates)
{
    GArray *arriving = g_array_new(FALSE, FALSE, sizeof(Demand));
    for (size_t i = 0; i < flow_count; i++)
        if (flows[i].tier == tier)
            g_array_append_val(arriving, flows[i].demand);
    Demand *demands = arena_adopt_array(arena, arriving, &tier->keys.demand_count);
    const size_t count = tier->keys.demand_count;
    tier->keys.demands = demands;

    g_autofree Demand *leaving = g_memdup2(demands, count * sizeof *demands);
    if (tier->next)
        pass_through(arena, tier, leaving, count, estimates);
    size_t index = 0;
    for (Flow *flow = flows; flow < flows + flow_count; flow++) {
        if (flow->tier != tier)
            continue;
        const double visits = demand_requests(&flow->demand) / (flow->rate * flow->branches);
        flow->latency += fmin(visits, 1) * tier_spec_own_time(tier);
        flow->demand = leaving[index++];
        if (tier->next && tier->calls.coalesce != COALESCE_NONE && !tier->kind->holds_copies)
            coalesce(arena, flow, tier->node_list.initial_count,
                     estimates[tier->next->index].seconds);
        call_tier(arena, flow, &tier->calls, tier->next);
    }
}

/* Returns whether any closed loop has a new rate. */
static bool update_closed_loops(Flow *flows, size_t count)
{
    bool has_changed = false;
    for (Flow *flow = flows; flow < flows + count; flow++) {
        if (flow->workload->clients == 0)
            continue;
        const double rate = workload_spec_closed_rate(flow->workload, flow->latency);
        has_changed |= isfinite(rate) && fabs(rate - flow->rate) > 0.01 * rate;
        flow->rate = isfinite(rate) ? rate : flow->rate;
    }
    return has_changed;
}

/* Returns whether any tier's latency is new. */
static bool update_estimates(const Model *model, TierEstimate *estimates)
{
    bool has_changed = false;
    for (size_t i = model->tier_count; i-- > 0;) {
        const TierSpec *tier = &model->tiers[model->graph.callers_first[i]];
        TierEstimate *estimate = &estimates[tier->index];
        const double behind = tier->next ? estimates[tier->next->index].seconds : 0;
        const double seconds = tier_spec_own_time(tier) + estimate->passed_share * behind;
        has_changed |= fabs(seconds - estimate->seconds) > 0.01 * seconds;
        estimate->seconds = seconds;
    }
    return has_changed;
}

/* What a warm cache has just been through. A curve counts as it starts, on-off periods by their
 * mean, and bursts only if they repeat from the start. */
static double first_rate(const WorkloadSpec *workload, Time duration)
{
    WorkloadSpec steady = *workload;
    Bursts *bursts = &steady.arrivals.bursts;
    if (steady.rate > 0 && (bursts->every == TIME_NEVER || bursts->at > bursts->every))
        bursts->size = 0;
    steady.arrivals.on_off = (OnOff){0};
    const bool follows_curve = workload->diurnal.peak > 1 || workload->rate_curve.curve;
    return workload_spec_rate(&steady, follows_curve ? 1 : duration);
}

static void follow_flows(Arena *arena, Model *model)
{

    g_autofree Flow *flows = g_new(Flow, model->workload_count);
    for (size_t i = 0; i < model->workload_count; i++) {
        const WorkloadSpec *workload = &model->workloads[i];
        flows[i] =
            (Flow){.workload = workload, .rate = first_rate(workload, model->timeline.duration)};
    }
    g_autofree TierEstimate *estimates = g_new0(TierEstimate, model->tier_count);
    update_estimates(model, estimates);
    for (int round = 0; round < MAX_ROUNDS; round++) {
        for (size_t i = 0; i < model->workload_count; i++)
            start_flow(arena, &flows[i], estimates);
        for (size_t i = 0; i < model->tier_count; i++)
            follow_into_tier(arena, &model->tiers[model->graph.callers_first[i]], flows,
                             model->workload_count, estimates);
        const bool has_new_latency = update_estimates(model, estimates);
        if (!update_closed_loops(flows, model->workload_count) && !has_new_latency)
            break;
    }
}

static bool ever_writes(const WorkloadSpec *workload)
{
    WorkloadSpec state = *workload;
    for (size_t position = 0; workload_spec_changing_share(&state) == 0;)
        if (!changes_step(workload->changes, &position, &state))
            return workload->trace.survey.has[COLUMN_OPERATION];
    return true;
}

static bool coalesces(const CallSpec *calls)
{
    return calls->coalesce != COALESCE_NONE;
}

static bool asks_for_further_keys(const CallSpec *calls)
{
    return calls->fanout > 1 && calls->fanout != FANOUT_ALL;
}

/* A read can be stale if it is answered from a copy, or by a read that began before it. A service
 * or a limiter at the end of a chain has data only as the origin of a cache or a filter. */
static DataSpec describe_data(const Model *model, const TierSpec *last)
{
    bool is_written = false;
    bool is_cached = false;
    bool is_coalesced = false;
    bool has_further_keys = false;
    bool is_warm = false;
    for (const WorkloadSpec *workload = model->workloads;
         workload < model->workloads + model->workload_count; workload++) {
        if (graph_last_tier(workload->to) != last)
            continue;
        is_written |= ever_writes(workload);
        is_coalesced |= last->kind->holds_data && graph_any_edge_ever(workload, coalesces);
        has_further_keys |= graph_any_edge_ever(workload, asks_for_further_keys);
        for (const TierSpec *tier = workload->to; tier != last; tier = tier->next) {
            is_cached |= tier->kind->holds_copies;
            is_warm |= tier->kind->starts_warm && tier->kind->starts_warm(tier);
        }
    }
    bool has_deletes = false;
    for (size_t i = 0; i < last->keys.demand_count; i++)
        has_deletes |= last->keys.demands[i].deletes > 0;
    const bool tracks = is_written && (is_cached || is_coalesced || last->kind->holds_copies);
    return (DataSpec){.tracks_versions = tracks,
                      .has_stale_ages = tracks && (is_cached || is_coalesced || has_further_keys),
                      .starts_settled = is_warm && has_deletes};
}

void demand_compute(Arena *arena, Model *model)
{
    follow_flows(arena, model);
    for (TierSpec *tier = model->tiers; tier < model->tiers + model->tier_count; tier++) {
        tier->keys = key_space_make(arena, tier->keys.demands, tier->keys.demand_count);
        if (!tier->next)
            tier->data = describe_data(model, tier);
    }
}
