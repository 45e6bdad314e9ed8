#include "measure/server_times.h"

#include <assert.h>

void server_times_open(ServerTimes *times, Memory *memory, const Timeline *timeline)
{
    *times =
        (ServerTimes){.memory = memory,
                      .timeline = timeline,
                      .scopes = MEMORY_NEW(memory, ServerScope, timeline_scope_count(timeline))};
}

static void record(ServerTimes *times, bool is_wait, Time arrived, Outcome outcome, Time ended)
{
    if (arrived >= times->since) {
        latencies_record(is_wait ? &times->current.waits : &times->current.latencies, times->memory,
                         outcome, ended - arrived);
        return;
    }
    for (size_t index = SCOPE_RUN; index < timeline_scope_count(times->timeline); index++) {
        ServerScope *scope = &times->scopes[index];
        if (timeline_span_has(times->timeline, index, arrived))
            latencies_record(is_wait ? &scope->waits : &scope->latencies, times->memory, outcome,
                             ended - arrived);
    }
}

void server_times_leave_queue(ServerTimes *times, Time arrived, Outcome outcome, Time now)
{
    record(times, true, arrived, outcome, now);
}

void server_times_end_slow_path(ServerTimes *times, Time arrived, Outcome outcome, Time ended)
{
    uint64_t *open = arrived >= times->since ? &times->open_since : &times->open_earlier;
    assert(*open > 0);
    --*open;
    record(times, false, arrived, outcome, ended);
}

void server_times_end_interval(ServerTimes *times, const Interval *interval)
{
    if (!interval->ends_span)
        return;
    ServerScope *current = &times->current;
    histogram_batch_flush(&times->latencies, &current->latencies.ok, times->memory);
    histogram_batch_flush(&times->waits, &current->waits.ok, times->memory);
    for (uint32_t i = SCOPE_RUN; i < interval->scope_count; i++) {
        ServerScope *scope = &times->scopes[interval->scopes[i]];
        latencies_add(&scope->latencies, times->memory, &current->latencies);
        latencies_add(&scope->waits, times->memory, &current->waits);
    }
    latencies_clear(&current->latencies);
    latencies_clear(&current->waits);
    times->open_earlier += times->open_since;
    times->open_since = 0;
    times->since = interval->to;
}
