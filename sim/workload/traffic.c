#include "workload/traffic.h"

static bool is_monotonic(const Traffic *traffic)
{
    return traffic->spec->keys.order == ORDER_MONOTONIC;
}

static void prefetch(Traffic *traffic, size_t count)
{
    const Dataset *dataset = traffic->tier->dataset;
    if (is_monotonic(traffic))
        return;
    const uint16_t first_hint = hints_take_batch(traffic->cluster);
#pragma GCC unroll 8
    for (size_t i = 0; i < TRAFFIC_BATCH; i++)
        traffic->batch[i].hint_index = (uint16_t)(first_hint + i);
    tier_prefetch(traffic->tier, first_hint, traffic->keys, count);
    if (dataset->tracks_versions)
        key_table_prefetch(&dataset->staleness.acknowledged.table, traffic->keys, count);
}

static void draw_keys(Traffic *traffic)
{
    uint64_t *keys = traffic->keys;
    if (is_monotonic(traffic))
        popularity_draw_ranks(&traffic->popularity, &traffic->key_random, keys, TRAFFIC_BATCH);
    else
        popularity_draw_keys(&traffic->popularity, &traffic->key_random, keys, TRAFFIC_BATCH);
#pragma GCC unroll 8
    for (size_t i = 0; i < TRAFFIC_BATCH; i++)
        traffic->batch[i].key = keys[i];
}

/* One draw decides between a write, a delete, a read of an absent key and any other read. */
static void choose_operations(Traffic *traffic)
{
    const WorkloadSpec *spec = traffic->spec;
    const double writes = spec->read_after_write.kind != DELAY_UNSET ? 1 : spec->write_share;
    const double changes = writes + spec->delete_share;
    const double absent = changes + (1 - changes) * spec->keys.absent;
    for (size_t i = 0; i < TRAFFIC_BATCH; i++) {
        Request *request = &traffic->batch[i];
        const double draw = traffic->operation_draws[i];
        const bool is_absent = (draw >= changes) & (draw < absent);
        request->operation = (Operation)((draw < changes) * OPERATION_DELETE - (draw < writes));
        request->size = (uint32_t)spec->keys.size;
        request->key = traffic->keys[i] = key_number(traffic->keys[i]) | is_absent * ABSENT_KEY;
    }
}

static void draw_operations(Traffic *traffic)
{
    Random stream = traffic->operation_random;
    for (size_t i = 0; i < TRAFFIC_BATCH; i++)
        traffic->operation_draws[i] = random_uniform(&stream);
    traffic->operation_random = stream;
    choose_operations(traffic);
}

static void draw_sources(Traffic *traffic)
{
    for (Request *request = traffic->batch; request < traffic->batch + TRAFFIC_BATCH; request++) {
        request->source = traffic->first_source +
                          (uint32_t)random_below(&traffic->source_random, traffic->spec->sources);
        request->process = request->source;
    }
}

/* What cannot vary stays as traffic_open wrote it. */
static void draw_batch(Traffic *traffic)
{
    const WorkloadSpec *spec = traffic->spec;
    halt_if_interrupted(traffic->cluster->memory->halt);
    traffic->next = traffic->batch;
    draw_keys(traffic);
    if (workload_spec_changing_share(spec) > 0 || spec->keys.absent > 0 ||
        changes_come_later(spec->changes))
        draw_operations(traffic);
    if (spec->sources > 1)
        draw_sources(traffic);
    prefetch(traffic, TRAFFIC_BATCH);
}

/* A recorded source is known by the hash of its name. The top bit sets it apart from those that are
 * numbered from 0, and the workload's first number from the same name in another workload. */
static void load_sources(Traffic *traffic, const TraceRow *rows, size_t count)
{
    for (size_t i = 0; i < count; i++)
        traffic->batch[i].source = traffic->batch[i].process =
            (rows[i].source + traffic->first_source) | UINT32_C(1) << 31;
}

void traffic_load_batch(Traffic *traffic, const TraceRow *rows, size_t count)
{
    const WorkloadSpec *spec = traffic->spec;
    const bool *has = spec->trace.survey.has;
    halt_if_interrupted(traffic->cluster->memory->halt);
    traffic->next = traffic->batch;
    traffic->ready = traffic->batch + count;
    if (count == 0)
        return;
    for (size_t i = 0; i < count; i++) {
        traffic->batch[i].key = traffic->keys[i] = rows[i].key;
        traffic->batch[i].operation = (Operation)rows[i].operation;
        traffic->batch[i].size = rows[i].size > 0 ? rows[i].size : (uint32_t)spec->keys.size;
    }
    for (size_t i = 0; (has[COLUMN_TTL] || has[COLUMN_DURATION]) && i < count; i++) {
        traffic->batch[i].ttl = rows[i].ttl;
        traffic->batch[i].renews_ttl = rows[i].renews_ttl;
        traffic->batch[i].service_time = rows[i].service_time;
    }
    if (!has[COLUMN_KEY])
        draw_keys(traffic);
    prefetch(traffic, count);
    if (has[COLUMN_SOURCE])
        load_sources(traffic, rows, count);
    else if (spec->sources > 1)
        draw_sources(traffic);
}

static uint64_t monotonic_key(Traffic *traffic, const Request *drawn)
{
    const uint64_t end = traffic->spec->keys.first + traffic->spec->keys.count;
    if (drawn->operation == OPERATION_WRITE)
        return end + (*traffic->keys_made)++;
    return (end + *traffic->keys_made - 1 - key_number(drawn->key)) | (drawn->key & ABSENT_KEY);
}

void traffic_draw_further_key(Traffic *traffic, Request *request)
{
    const double absent = traffic->spec->keys.absent;
    Random *random = &traffic->further_key_random;
    if (is_monotonic(traffic)) {
        popularity_draw_ranks(&traffic->popularity, random, &request->key, 1);
        request->key = monotonic_key(traffic, request);
    } else {
        popularity_draw_keys(&traffic->popularity, random, &request->key, 1);
    }
    if (absent > 0 && request->operation == OPERATION_READ && random_chance(random, absent))
        request->key |= ABSENT_KEY;
}

/* A monotonic key depends on the writes before it, those of other workloads too. */
void traffic_make_ready(Traffic *traffic)
{
    if (traffic->next == traffic->batch + TRAFFIC_BATCH)
        draw_batch(traffic);
    if (is_monotonic(traffic))
        traffic->next->key = monotonic_key(traffic, traffic->next);
    traffic->ready = is_monotonic(traffic) ? traffic->next + 1 : traffic->batch + TRAFFIC_BATCH;
}

void traffic_open(Traffic *traffic, const Component *workload, const WorkloadSpec *spec, Tier *tier)
{
    Cluster *cluster = workload->cluster;
    const uint32_t source = cluster_new_processes(cluster, spec->sources);
    *traffic = (Traffic){
        .next = traffic->batch + TRAFFIC_BATCH,
        .ready = traffic->batch + TRAFFIC_BATCH,
        .spec = spec,
        .cluster = cluster,
        .tier = tier,
        .first_source = source,
        .keys_made = MEMORY_NEW(cluster->memory, uint64_t, 1),
        .key_random = random_stream(workload->seed, "keys"),
        .operation_random = random_stream(workload->seed, "operations"),
        .source_random = random_stream(workload->seed, "sources"),
        .further_key_random = random_stream(workload->seed, "further keys"),
    };
    assert(spec->index <= REQUEST_MAX_WORKLOAD);
    for (size_t i = 0; i < TRAFFIC_BATCH; i++)
        traffic->batch[i] = (Request){.source = source,
                                      .process = source,
                                      .size = (uint32_t)spec->keys.size,
                                      .workload = spec->index & REQUEST_MAX_WORKLOAD};
    popularity_open(&traffic->popularity, cluster->memory, &spec->keys, cluster->seed);
}

static bool same_keys(const KeysSpec *a, const KeysSpec *b)
{
    return a->count == b->count && a->first == b->first && a->zipf == b->zipf &&
           a->celebrities.list == b->celebrities.list;
}

void traffic_reconfigure(Traffic *traffic)
{
    if (!same_keys(&traffic->spec->keys, &traffic->popularity.spec)) {
        popularity_change(&traffic->popularity, traffic->cluster->memory, &traffic->spec->keys);
        draw_keys(traffic);
    }
    choose_operations(traffic);
    prefetch(traffic, TRAFFIC_BATCH);
}
