#include "node/station.h"

void station_open(Station *station, const Component *component, const StationSpec *spec,
                  uint32_t node_count, uint32_t initial_count)
{
    assert(initial_count >= 1 && initial_count <= node_count);
    Cluster *cluster = component->cluster;
    *station = (Station){.cluster = cluster,
                         .component = component,
                         .spec = spec,
                         .nodes = MEMORY_NEW(cluster->memory, Node, node_count),
                         .node_count = node_count,
                         .early_reply_until = NO_EARLY_REPLY,
                         .has_changed_nodes = true,
                         .write_random = random_stream(component->seed, "write service"),
                         .buffered_time = spec->service_time};
    for (uint32_t i = 0; i < node_count; i++)
        station->nodes[i] = (Node){.slowdown = 1, .is_member = i < initial_count};
    server_times_open(&station->times, cluster->memory, cluster->timeline);
    delay_buffer_open(&station->service_times, &spec->service_time,
                      random_stream(component->seed, "service"));
    station_reconfigure(station);
}

void station_set_rules(Station *station, Tier *tier, ServiceRules rules, bool times_visits)
{
    assert(rules.start || rules.served);
    station->tier = tier;
    station->rules = rules;
    station->times_visits = times_visits;
}

void station_expect_recorded_times(Station *station)
{
    station->gets_recorded_times = true;
    station->constant_time = SERVICE_TIME_VARIES;
}

Time station_draw_write_time(Station *station, uint32_t node)
{
    return station_scale_time(station, node,
                              delay_draw(&station->spec->write_time, &station->write_random));
}

static void follow_service_time(Station *station)
{
    if (delay_is_same(&station->buffered_time, &station->spec->service_time))
        return;
    station->buffered_time = station->spec->service_time;
    delay_buffer_refill(&station->service_times);
}

void station_reconfigure(Station *station)
{
    const StationSpec *spec = station->spec;
    assert(spec->workers >= 1);
    station->revision++;
    follow_service_time(station);
    station->has_worker_limit = spec->workers != UNLIMITED;
    station->has_contention = spec->contention.per_request > 0;
    station->is_slowed = station->has_contention;
    for (uint32_t node = 0; node < station->node_count; node++)
        station->is_slowed |= station->nodes[node].slowings > 0;

    const bool is_constant = spec->service_time.kind <= DELAY_CONSTANT;
    const bool are_all_equal = is_constant && !station->is_slowed &&
                               spec->write_time.kind == DELAY_UNSET &&
                               !station->gets_recorded_times;
    station->constant_time = are_all_equal ? spec->service_time.base : SERVICE_TIME_VARIES;
    if (is_constant && spec->service_time.base > 0 && !station->delay_queue)
        station->delay_queue =
            clock_delay_queue(&station->cluster->clock, spec->service_time.base, RANK_COMPLETION);
}

void station_change_speed(Station *station, NodeRange nodes, double factor, int more_slowings)
{
    assert(factor > 0 && nodes.first + nodes.count <= station->node_count);
    for (uint32_t i = nodes.first; range_has(nodes, i); i++) {
        Node *node = &station->nodes[i];
        assert(more_slowings > 0 || node->slowings > 0);
        node->slowings += (uint32_t)more_slowings;
        node->slowdown = node->slowings > 0 ? MIN(node->slowdown * factor, G_MAXDOUBLE) : 1;
    }
    station_reconfigure(station);
}
