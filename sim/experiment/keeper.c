#include "experiment/keeper.h"

#include "experiment/caveats.h"
#include "experiment/headlines.h"
#include "experiment/judge.h"
#include "results/studies.h"
#include "results/writing.h"
#include "scenario/paths.h"

/* A commit costs more than a short variant does, so those are stored several at a time. */
enum { MOST_HELD = 64, MOST_HELD_BYTES = 4 << 20, LONGEST_HOLD_US = 1000000 };

typedef struct Held {
    Point *point;
    Harvest *harvest;
} Held;

struct Keeper {
    const Scenario *scenario;
    Pipeline *pipeline;
    Results *results;
    int64_t run;
    Held held[MOST_HELD];
    size_t count;
    double bytes;
    gint64 stored_us;
};

Keeper *keeper_create(const Scenario *scenario, Pipeline *pipeline, Results *results, int64_t run)
{
    Keeper *keeper = g_new(Keeper, 1);
    *keeper = (Keeper){scenario, pipeline, results, run, .stored_us = g_get_monotonic_time()};
    return keeper;
}

static void add_setting(void *settings, const char *path, const char *value)
{
    g_array_append_vals(settings, &(SettingRecord){path, value}, 1);
}

static VariantRecord describe(Harvest *harvest)
{
    const Variant *variant = harvest->variant;
    const Grid *grid = &variant->model.grid;
    harvest_conclude(harvest);
    VariantRecord record = {
        .name = variant->name,
        .expected = variant->expects_failure ? VERDICT_FAIL : VERDICT_PASS,
        .is_overloaded = harvest->overloads > 0,
        .seed = variant->model.seed,
        .replications = harvest->count,
        .duration = time_seconds(grid->duration),
        .warmup = time_seconds(grid->warmup),
        .window = time_seconds(grid->window),
        .point_width = time_seconds(grid->point_width),
        .gates = judge_gates(harvest),
        .gate_count = variant->gate_count,
        .events = (const void *)harvest->events->data,
        .event_count = harvest->events->len,
    };
    record.verdict = judge_variant(harvest, record.gates);
    record.rows = headlines_choose(harvest->arena, variant, &record.row_count);
    GArray *settings = g_array_new(FALSE, FALSE, sizeof(SettingRecord));
    paths_visit(harvest->arena, variant->tree, add_setting, settings);
    record.settings = arena_adopt_array(harvest->arena, settings, &record.setting_count);
    caveats_add(harvest, &record);
    record.notes = (const void *)harvest->notes->data;
    record.note_count = harvest->notes->len;
    return record;
}

static void store(Keeper *keeper, Held held, const VariantRecord *record)
{
    const bool is_sweep = keeper->scenario->sweep.axis_count > 0;
    const Measurements measurements = harvest_measurements(
        held.harvest, !is_sweep || keeper->scenario->point_count <= MOST_POINTS_WITH_SERIES);
    results_add_variant(keeper->results, keeper->run, record, &measurements);
    if (is_sweep)
        results_place_variant(keeper->results, keeper->run, record->name, held.point->family->name,
                              held.point->combination);
}

static void store_all(Keeper *keeper)
{
    VariantRecord records[MOST_HELD];
    for (size_t i = 0; i < keeper->count; i++)
        records[i] = describe(keeper->held[i].harvest);
    do {
        results_begin_writing(keeper->results, keeper->run);
        for (size_t i = 0; i < keeper->count; i++)
            store(keeper, keeper->held[i], &records[i]);
        results_end_writing(keeper->results);
    } while (results_retry_in_memory(keeper->results, keeper->run));
    for (Held *held = keeper->held; held < keeper->held + keeper->count; held++) {
        harvest_destroy(held->harvest);
        point_release(held->point);
    }
    keeper->count = 0;
    keeper->bytes = 0;
    keeper->stored_us = g_get_monotonic_time();
}

bool keeper_add(Keeper *keeper, Point *point, const Replication *replication, GError **error)
{
    if (keeper->count == 0 || keeper->held[keeper->count - 1].point != point) {
        if (keeper->count == MOST_HELD)
            store_all(keeper);
        keeper->held[keeper->count++] =
            (Held){point_acquire(point), harvest_create(&point->variant)};
        keeper->bytes += harvest_expected_memory(&point->variant);
    }
    Harvest *harvest = keeper->held[keeper->count - 1].harvest;
    harvest_add(harvest, replication);
    if (replication->number < point->variant.model.replications)
        return true;
    if (keeper->pipeline && !pipeline_settle(keeper->pipeline, harvest, error))
        return false;
    if (keeper->bytes > MOST_HELD_BYTES ||
        g_get_monotonic_time() - keeper->stored_us > LONGEST_HOLD_US)
        store_all(keeper);
    return results_check(keeper->results, error);
}

void keeper_close(Keeper *keeper)
{
    if (keeper->count > 0)
        store_all(keeper);
    g_free(keeper);
}
