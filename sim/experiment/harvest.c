#include "experiment/harvest.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

typedef struct CurveSum {
    const char *name;
    PointSum *points;
    size_t count;
} CurveSum;

/* Copies rows of `old_width` values into longer ones, whose new places are NaN. */
static double *widen(double *values, size_t rows, size_t old_width, size_t width)
{
    double *wider = g_new(double, rows *width);
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < width; i++)
            wider[row * width + i] = i < old_width ? values[row * old_width + i] : NAN;
    g_free(values);
    return wider;
}

static void reserve(Harvest *harvest, size_t capacity)
{
    const Variant *variant = harvest->variant;
    harvest->values =
        widen(harvest->values, variant->model.catalog.count, harvest->capacity, capacity);
    for (GatedValues *gated = harvest->gated; gated < harvest->gated + variant->gate_count; gated++)
        gated->values = widen(gated->values, 1, harvest->capacity, capacity);
    harvest->capacity = capacity;
}

double harvest_expected_memory(const Variant *variant)
{
    const Model *model = &variant->model;
    const Catalog *catalog = &model->catalog;
    const double bins = model_expected_bins(model);
    const size_t each = (catalog->count + variant->gate_count) * sizeof(double) +
                        model_step_count(model) * sizeof(Step);
    return (double)each * (double)model->replications +
           bins * sizeof(Bin) * (double)MIN(model->replications, POOL_MOST_GROUPS) +
           (double)(catalog->count * (sizeof(CatalogEntry) + sizeof(MetricRecord))) +
           (double)(catalog->series_count * model->grid.point_count *
                    (sizeof(PointSum) + sizeof(SeriesPoint) + 2 * sizeof(PointRecord)));
}

Harvest *harvest_create(const Variant *variant)
{
    const Model *model = &variant->model;
    Harvest *harvest = g_new0(Harvest, 1);
    Arena *arena = arena_create();
    harvest->variant = variant;
    harvest->arena = arena;
    harvest->gated = ARENA_NEW(arena, GatedValues, variant->gate_count);
    reserve(harvest, model->replications);
    harvest->sums = ARENA_NEW(arena, EntrySum, model->catalog.count);
    harvest->times = ARENA_NEW(arena, PooledTimes, model->catalog.times_count);
    for (size_t i = 0; i < model->catalog.times_count; i++)
        harvest->times[i].exact_below = INFINITY;
    for (const Gate *gate = variant->gates; gate < variant->gates + variant->gate_count; gate++)
        if (gate->entry && gate->entry->times >= 0)
            harvest->times[gate->entry->times].is_gated = true;
    harvest->steps = g_ptr_array_new_with_free_func(g_free);
    harvest->finished = g_array_new(FALSE, FALSE, sizeof(size_t));
    harvest->backlogs = ARENA_NEW(arena, Backlog, model->tier_count + model->workload_count);
    harvest->series =
        ARENA_NEW(arena, PointSum, model->catalog.series_count * model->grid.point_count);
    harvest->curves = g_ptr_array_new();
    harvest->events = g_array_new(FALSE, FALSE, sizeof(EventRecord));
    harvest->notes = g_array_new(FALSE, FALSE, sizeof(NoteRecord));
    return harvest;
}

void harvest_destroy(Harvest *harvest)
{
    const Variant *variant = harvest->variant;
    g_free(harvest->values);
    for (size_t i = 0; i < variant->gate_count; i++)
        g_free(harvest->gated[i].values);
    for (size_t i = 0; i < variant->model.catalog.times_count; i++) {
        time_pool_clear(&harvest->times[i].reported);
        time_pool_clear(&harvest->times[i].gated);
    }
    g_ptr_array_unref(harvest->steps);
    g_array_unref(harvest->finished);
    g_ptr_array_unref(harvest->curves);
    g_array_unref(harvest->events);
    g_array_unref(harvest->notes);
    arena_destroy(harvest->arena);
    g_free(harvest);
}

void harvest_note(Harvest *harvest, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    for (guint i = 0; i < harvest->notes->len; i++) {
        NoteRecord *known = &g_array_index(harvest->notes, NoteRecord, i);
        if (g_str_equal(known->text, note))
            return;
    }
    const NoteRecord record = {.text = arena_adopt(harvest->arena, g_steal_pointer(&note))};
    g_array_append_vals(harvest->notes, &record, 1);
}

void harvest_mark_details(Harvest *harvest, size_t first)
{
    for (size_t i = first; i < harvest->notes->len; i++)
        g_array_index(harvest->notes, NoteRecord, i).is_detail = true;
}

static void add_point(PointSum *sum, double x, SeriesPoint point)
{
    if (isnan(point.mean))
        return;
    sum->x = x;
    sum->min = sum->count > 0 ? fmin(sum->min, point.min) : point.min;
    sum->max = sum->count > 0 ? fmax(sum->max, point.max) : point.max;
    sum->total += point.mean;
    sum->count++;
}

static CurveSum *find_curve(Harvest *harvest, const Curve *curve)
{
    for (guint i = 0; i < harvest->curves->len; i++)
        if (g_str_equal(((CurveSum *)harvest->curves->pdata[i])->name, curve->name))
            return harvest->curves->pdata[i];
    CurveSum *sum = ARENA_NEW(harvest->arena, CurveSum, 1);
    *sum = (CurveSum){arena_copy(harvest->arena, curve->name),
                      ARENA_NEW(harvest->arena, PointSum, curve->count), curve->count};
    g_ptr_array_add(harvest->curves, sum);
    return sum;
}

/* A note's first sentence is its finding. One replication's details of it are enough. */
static bool is_told(const GArray *notes, guint count, const char *note)
{
    const char *end = strstr(note, ". ");
    for (guint i = 0; end && i < count; i++)
        if (strncmp(g_array_index(notes, NoteRecord, i).text, note, (size_t)(end - note) + 2) == 0)
            return true;
    return false;
}

static void add_journal(Harvest *harvest, const Journal *journal)
{
    for (guint i = 0; harvest->count == 0 && i < journal->happenings->len; i++) {
        const Happening *happening = &g_array_index(journal->happenings, Happening, i);
        const EventRecord event = {time_seconds(happening->at),
                                   arena_copy(harvest->arena, happening->description)};
        g_array_append_vals(harvest->events, &event, 1);
    }
    const guint earlier = harvest->notes->len;
    for (guint i = 0; i < journal->notes->len; i++)
        if (!is_told(harvest->notes, earlier, journal->notes->pdata[i]))
            harvest_note(harvest, "%s", (const char *)journal->notes->pdata[i]);
    for (guint i = 0; i < journal->curves->len; i++) {
        const Curve *curve = &g_array_index(journal->curves, Curve, i);
        CurveSum *sum = find_curve(harvest, curve);
        for (size_t p = 0; p < MIN(sum->count, curve->count); p++) {
            const double y = curve->points[p].y;
            add_point(&sum->points[p], curve->points[p].x, (SeriesPoint){y, y, y});
        }
    }
}

static void add_samples(Harvest *harvest, const Replication *replication)
{
    const Variant *variant = harvest->variant;
    const Model *model = &variant->model;
    const size_t column = replication->number - 1;
    if (column >= harvest->capacity)
        reserve(harvest, MAX(2 * harvest->capacity, column + 1));
    for (size_t i = 0; i < model->catalog.count; i++) {
        const Sample *sample = &replication->samples[i];
        harvest->values[i * harvest->capacity + column] = sample->value;
        harvest->sums[i].at_least |= sample->at_least;
        if (sample->trials > 0) {
            harvest->sums[i].trials += sample->trials;
            harvest->sums[i].counted += round(sample->value * sample->trials);
        }
    }
    for (size_t i = 0; i < variant->gate_count; i++) {
        if (!variant->gates[i].entry)
            continue;
        const Sample *sample =
            &replication->samples[harvest_index(harvest, variant->gates[i].entry)];
        harvest->gated[i].values[column] = sample->gated;
        harvest->gated[i].unexplained_gaps += isnan(sample->gated) && sample->trials != 0;
    }
}

static void add_times_and_steps(Harvest *harvest, const Replication *replication)
{
    const Model *model = &harvest->variant->model;
    for (size_t i = 0; i < model->catalog.times_count; i++) {
        const Distributions *own = &replication->distributions[i];
        PooledTimes *pooled = &harvest->times[i];
        time_pool_add(&pooled->reported, &own->reported);
        if (pooled->is_gated)
            time_pool_add(&pooled->gated, &own->gated);
        pooled->exact_below = fmin(pooled->exact_below, own->exact_below);
    }
    const size_t bytes = model_step_count(model) * sizeof(Step);
    g_ptr_array_add(harvest->steps, g_memdup2(replication->steps, bytes));
    g_array_append_vals(harvest->finished, &(size_t){replication->number}, 1);
}

void harvest_add(Harvest *harvest, const Replication *replication)
{
    const Model *model = &harvest->variant->model;
    const Grid *grid = &model->grid;
    add_samples(harvest, replication);
    add_journal(harvest, &replication->journal);
    if (replication->halt == HALT_NONE)
        add_times_and_steps(harvest, replication);
    for (size_t first = 0; first < model->catalog.series_count * grid->point_count;
         first += grid->point_count)
        for (size_t i = 0; i < grid->point_count; i++)
            add_point(&harvest->series[first + i], time_seconds((Time)i * grid->point_width),
                      replication->series[first + i]);
    if (replication->number == 1)
        harvest->first_series =
            arena_adopt(harvest->arena, g_memdup2(replication->series, model->catalog.series_count *
                                                                           grid->point_count *
                                                                           sizeof(SeriesPoint)));
    if (replication->halt == HALT_MEMORY_LIMIT && harvest->overloads++ == 0)
        harvest->first_overload =
            arena_printf(harvest->arena, "at %s, %s",
                         unit_format(UNIT_SECONDS, time_seconds(replication->ended_at)).text,
                         replication->halt_reason);
    harvest->count = replication->number;
}

/* `seconds` has the time of each replication that finished. */
static void set_recovery(Harvest *harvest, const CatalogEntry *entry, const double *seconds)
{
    const Variant *variant = harvest->variant;
    const size_t count = harvest->finished->len;
    double *values = harvest->values + harvest_index(harvest, entry) * harvest->capacity;
    g_autofree double *gated = g_new(double, count);
    size_t gaps = 0;
    for (size_t k = 0; k < count; k++) {
        const bool is_yes_no = entry->metric->unit == UNIT_YES_NO && !isnan(seconds[k]);
        gated[k] = is_yes_no ? (double)(seconds[k] < INFINITY) : seconds[k];
        values[g_array_index(harvest->finished, size_t, k) - 1] = isinf(gated[k]) ? NAN : gated[k];
        gaps += isnan(gated[k]) != 0;
    }
    for (size_t i = 0; i < variant->gate_count; i++) {
        if (variant->gates[i].entry != entry)
            continue;
        harvest->gated[i].unexplained_gaps = gaps;
        for (size_t k = 0; k < count; k++)
            harvest->gated[i].values[g_array_index(harvest->finished, size_t, k) - 1] = gated[k];
    }
}

static bool is_offered_too_much(const Harvest *harvest, const TierSpec *tier)
{
    g_autofree char *name = g_strconcat(tier->name, ".offered_load", NULL);
    const CatalogEntry *entry = catalog_find(&harvest->variant->model.catalog, name);
    return estimate_mean(harvest_values(harvest, entry), harvest->count).low > 1;
}

void harvest_conclude(Harvest *harvest)
{
    const Model *model = &harvest->variant->model;
    const size_t count = harvest->steps->len;
    const size_t components = model->tier_count + model->workload_count;
    g_autofree const Step **steps = g_new(const Step *, components *count + 1);
    g_autofree Courses *courses = g_new(Courses, components);
    for (size_t i = 0; i < components; i++) {
        courses[i] = (Courses){&model->grid, steps + i * count, count};
        for (size_t k = 0; k < count; k++)
            steps[i * count + k] =
                (const Step *)harvest->steps->pdata[k] + i * model->grid.step_count;
    }
    g_autofree bool *is_overloaded = g_new(bool, model->tier_count);
    for (size_t i = 0; i < model->tier_count; i++)
        is_overloaded[i] = is_offered_too_much(harvest, &model->tiers[i]);
    backlogs_find(model, courses, is_overloaded, harvest->backlogs);

    g_autofree double *seconds = g_new(double, count);
    const CatalogEntry *entry = model->catalog.entries;
    for (size_t i = 0; i < model->workload_count; i++) {
        recovery_seconds(courses[model_workload_component(model, i)],
                         tier_spec_read_time(model->workloads[i].to), seconds);
        /* The catalog begins with each workload's results for the whole run. */
        for (; entry->component == model_workload_component(model, i); entry++)
            if (entry->metric->traits & METRIC_RECOVERY)
                set_recovery(harvest, entry, seconds);
    }
}

/* Of a metric that has one value in each replication, within the values that it can take. */
static Estimate estimate_values(const Harvest *harvest, const CatalogEntry *entry,
                                const double *values, double tail)
{
    const Metric *metric = entry->metric;
    if (metric->unit == UNIT_YES_NO)
        return estimate_proportion(values, harvest->count, tail);
    Estimate estimate = estimate_skewed_mean(values, harvest->count, tail);
    if (isnan(estimate.low))
        return estimate;
    const bool is_part = metric->unit == UNIT_SHARE && !(metric->traits & METRIC_UNBOUNDED);
    const EntrySum *sum = &harvest->sums[harvest_index(harvest, entry)];
    /* Replications that all saw no failure have no spread, which does not show that there are none.
     */
    if (is_part && sum->trials > 0 && !catalog_is_extreme(entry)) {
        const Estimate pooled = estimate_binomial(sum->counted, sum->trials, tail);
        estimate.low = fmin(estimate.low, pooled.low);
        estimate.high = fmax(estimate.high, pooled.high);
    }
    estimate.low = fmax(estimate.low, fmin(estimate.mean, 0));
    estimate.high = is_part ? fmin(estimate.high, fmax(estimate.mean, 1)) : estimate.high;
    return estimate;
}

static Estimate estimate_percentile(const Harvest *harvest, const TimePool *pool,
                                    const CatalogEntry *entry, const double *values, double tail)
{
    Estimate estimate = time_pool_percentile(pool, entry->metric->quantile, tail);
    estimate.count = estimate_mean(values, harvest->count).count;
    return estimate;
}

Estimate harvest_estimate(const Harvest *harvest, const CatalogEntry *entry)
{
    const double *values = harvest_values(harvest, entry);
    return entry->times >= 0 ? estimate_percentile(harvest, &harvest->times[entry->times].reported,
                                                   entry, values, TAIL_OF_95)
                             : estimate_values(harvest, entry, values, TAIL_OF_95);
}

Estimate harvest_gate_estimate(const Harvest *harvest, size_t gate, double tail)
{
    const CatalogEntry *entry = harvest->variant->gates[gate].entry;
    const double *values = harvest->gated[gate].values;
    return entry->times >= 0 ? estimate_percentile(harvest, &harvest->times[entry->times].gated,
                                                   entry, values, tail)
                             : estimate_values(harvest, entry, values, tail);
}

/* `first` has replication 1's value for each sum, or is NULL. */
static SeriesRecord defined_points(Arena *arena, SeriesRecord series, const PointSum *sums,
                                   const SeriesPoint *first, size_t count)
{
    PointRecord *points = ARENA_NEW(arena, PointRecord, count);
    PointRecord *first_points = first ? ARENA_NEW(arena, PointRecord, count) : NULL;
    for (size_t i = 0; i < count; i++) {
        const PointSum *sum = &sums[i];
        if (sum->count == 0)
            continue;
        if (first)
            first_points[series.count] =
                (PointRecord){sum->x, first[i].mean, first[i].min, first[i].max};
        points[series.count++] = (PointRecord){sum->x, sum->total / sum->count, sum->min, sum->max};
    }
    series.points = points;
    series.first_points = first_points;
    return series;
}

SeriesRecord harvest_series(const Harvest *harvest, const CatalogEntry *entry)
{
    const size_t count = harvest->variant->model.grid.point_count;
    const size_t start = (size_t)entry->series * count;
    return defined_points(harvest->arena,
                          (SeriesRecord){.name = entry->name, .unit = entry->metric->unit},
                          harvest->series + start,
                          harvest->first_series ? harvest->first_series + start : NULL, count);
}

static bool is_worth_keeping(SeriesRecord series, unsigned traits)
{
    for (size_t i = 0; i < series.count; i++)
        if (series.points[i].max != 0 || !(traits & METRIC_IF_ANY))
            return true;
    return false;
}

Measurements harvest_measurements(const Harvest *harvest, bool has_series)
{
    const Catalog *catalog = &harvest->variant->model.catalog;
    MetricRecord *metrics = ARENA_NEW(harvest->arena, MetricRecord, catalog->count);
    SeriesRecord *series =
        ARENA_NEW(harvest->arena, SeriesRecord, catalog->series_count + harvest->curves->len);
    size_t kept = 0;
    for (size_t i = 0; i < catalog->count; i++) {
        const CatalogEntry *entry = &catalog->entries[i];
        const Estimate estimate = harvest_estimate(harvest, entry);
        metrics[i] = (MetricRecord){
            .name = entry->name,
            .unit = entry->metric->unit,
            .is_windowed = entry->metric->traits & METRIC_WINDOWED,
            .at_least = entry->times >= 0
                            ? estimate.mean >= harvest->times[entry->times].exact_below
                            : harvest->sums[i].at_least,
            .estimate = estimate,
            .samples = harvest_values(harvest, entry),
        };
        if (has_series && entry->series >= 0) {
            series[kept] = harvest_series(harvest, entry);
            kept += is_worth_keeping(series[kept], entry->metric->traits);
        }
    }
    for (guint i = 0; has_series && i < harvest->curves->len; i++) {
        const CurveSum *curve = harvest->curves->pdata[i];
        series[kept] =
            defined_points(harvest->arena, (SeriesRecord){.name = curve->name, .is_curve = true},
                           curve->points, NULL, curve->count);
        kept += series[kept].count > 0;
    }
    return (Measurements){metrics, catalog->count, series, kept};
}
