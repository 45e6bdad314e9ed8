/* A sweep's map of verdicts, and a curve for each metric of its table. */
#include "report/charts/response.h"
#include "report/study/sweep_view.h"

enum { MOST_CURVES = 8, MOST_METRICS = 8 };

static const char *const *ended(Arena *arena, const char *const *labels, size_t count)
{
    const char **copy = ARENA_NEW(arena, const char *, count + 1);
    for (size_t i = 0; i < count; i++)
        copy[i] = labels[i];
    return copy;
}

static Axis categories_of(const SweepView *view)
{
    const AxisRecord *along = view->along;
    return (Axis){.title = along->path,
                  .categories = ended(view->arena, along->labels, along->count)};
}

static void add_map(Gallery *gallery, const SweepView *view)
{
    static const char *const verdicts[] = {"pass", "fail", "unclear", NULL};
    const char **rows = ARENA_NEW(gallery->arena, const char *, view->line_count + 1);
    Chart *chart = gallery_add(gallery, (Chart){.name = "sweep-map",
                                                .title = "Where the gates pass",
                                                .kind = CHART_TILES,
                                                .x = categories_of(view),
                                                .y = {.title = "", .categories = rows},
                                                .z = {.title = "Verdict", .categories = verdicts}});
    Panel *panel = chart_add_panel(chart, NULL);
    for (size_t row = 0; row < view->line_count; row++) {
        rows[row] = view->lines[row].label;
        for (size_t i = 0; i < view->along->count; i++) {
            const PlaceRecord *place = view->lines[row].places[i];
            if (place && place->variant.verdict != VERDICT_NONE)
                panel_add_tile(panel, (Tile){(double)i - 0.5, (double)i + 0.5, row,
                                             place->variant.verdict - VERDICT_PASS});
        }
    }
}

/* Returns whether any of it is only a lower bound. */
static bool add_curve(Chart *chart, Trace *trace, const SweepView *view, const SweepLine *line,
                      const char *name)
{
    const double *numbers = view->along->numbers;
    bool has_bounds = false;
    trace->has_markers = true;
    for (size_t i = 0; i < view->along->count; i++) {
        const MetricRecord *metric =
            line->places[i]
                ? results_read_metric(view->results, view->arena, &line->places[i]->variant, name)
                : NULL;
        if (!metric)
            continue;
        chart->y.unit = metric->unit;
        trace_add_estimate(trace, numbers ? numbers[i] : (double)i, metric->estimate);
        has_bounds |= metric->at_least;
    }
    return has_bounds;
}

static void add_curves(Gallery *gallery, const SweepView *view, const char *metric)
{
    const AxisRecord *along = view->along;
    const size_t count = MIN(view->line_count, MOST_CURVES);
    Chart *chart = gallery_add(
        gallery, (Chart){.name = arena_printf(gallery->arena, "sweep-%s", metric),
                         .title = arena_printf(gallery->arena, "%s by %s", metric, along->path),
                         .kind = along->numbers ? CHART_LINES : CHART_BARS,
                         .x = along->numbers ? (Axis){.title = along->path, .unit = along->unit}
                                             : categories_of(view),
                         .y = {.title = metric}});
    Panel *panel = chart_add_panel(chart, NULL);
    bool has_bounds = false;
    for (size_t i = 0; i < count; i++) {
        const SweepLine *line =
            &view->lines[count > 1 ? i * (view->line_count - 1) / (count - 1) : 0];
        has_bounds |=
            add_curve(chart, panel_add_trace(panel, *line->label ? line->label : metric, i), view,
                      line, metric);
    }
    chart->caption = arena_printf(
        gallery->arena, "%s%s%s", chart_describe_intervals(chart),
        has_bounds ? " Some values are only lower bounds, which the table marks with ≥." : "",
        count < view->line_count ? " Only some lines are drawn." : "");
    response_finish(chart, gallery->comparison, metric);
}

static void add(Gallery *gallery, const Comparison *comparison)
{
    const SweepView *view =
        comparison->run_count == 1
            ? sweep_view(comparison->results, gallery->arena, comparison->run->id)
            : NULL;
    if (!view || view->census.variants == 1)
        return;
    gallery->is_closed = true;
    if (sweep_has_map(view))
        add_map(gallery, view);
    for (size_t i = 0; i < MIN(view->metric_count, MOST_METRICS); i++)
        add_curves(gallery, view, view->metrics[i]);
}

const ChartMaker CHARTS_SWEEP = {.order = 1, .add = add};
