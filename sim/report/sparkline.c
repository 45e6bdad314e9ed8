#include "report/sparkline.h"

#include <math.h>

enum { BARS = 15 };

typedef struct Bars {
    double heights[BARS];
    size_t count;
} Bars;

static Bars find_bars(const Column *column, const char *metric)
{
    /* The highest of any replication would show each one's spikes as if one run had them all. */
    const SeriesRecord *series = column_first_series(column, "%s", metric);
    const double points = ceil(column->variant->duration / column->variant->point_width - 1e-9);
    const double whole = fmin(points, BARS);
    Bars bars = {0};
    for (size_t i = 0; series && i < series->count; i++) {
        /* By time, so that a run which was stopped early has a shorter line. */
        const double point = round(series->points[i].x / column->variant->point_width);
        bars.count = 1 + (size_t)fmin(point * whole / points, BARS - 1);
        double *height = &bars.heights[bars.count - 1];
        *height = fmax(*height, series->points[i].max);
    }
    return bars;
}

static const char *draw(Arena *arena, const Bars *bars, double top)
{
    static const char *const levels[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const size_t highest = G_N_ELEMENTS(levels) - 1;
    GString *text = g_string_new(bars->count > 0 ? "" : "-");
    for (size_t i = 0; i < bars->count; i++)
        g_string_append(text, levels[lround(fmin(bars->heights[i] / top, 1) * (double)highest)]);
    return arena_adopt(arena, g_string_free(text, FALSE));
}

const char *const *sparklines_make(const VariantComparison *comparison, const char *metric)
{
    g_autofree Bars *bars = g_new(Bars, comparison->column_count);
    double top = 0;
    for (size_t i = 0; i < comparison->column_count; i++) {
        bars[i] = find_bars(&comparison->columns[i], metric);
        for (size_t b = 0; b < bars[i].count; b++)
            top = fmax(top, bars[i].heights[b]);
    }
    if (top == 0)
        return NULL;
    const char **texts = ARENA_NEW(comparison->arena, const char *, comparison->column_count);
    for (size_t i = 0; i < comparison->column_count; i++)
        texts[i] = draw(comparison->arena, &bars[i], top);
    return texts;
}
