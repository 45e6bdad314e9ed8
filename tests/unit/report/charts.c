#include "report/charts/focus.h"
#include "report/draw/gnuplot.h"

#include <criterion/criterion.h>
#include <string.h>

static Chart *add_chart(GPtrArray *charts)
{
    return chart_list_add(&(ChartList){.charts = charts},
                          (Chart){.name = "chart", .title = "", .x = AXIS_TIME});
}

Test(charts, a_series_is_drawn_in_steps_with_no_line_across_a_gap)
{
    const PointRecord points[] = {{0, 1, 1, 1}, {1, 9, 9, 9}, {3, 5, 5, 5}};
    const Column column = {.variant = &(VariantRecord){.duration = 3.5, .point_width = 1}};
    g_autoptr(Arena) arena = arena_create();
    g_autoptr(GPtrArray) charts = g_ptr_array_new_with_free_func(chart_destroy);
    Chart *chart = add_chart(charts);
    chart->kind = CHART_STEPS;
    trace_add_steps(panel_add_trace(chart_add_panel(chart, NULL), "", 0), &column,
                    &(SeriesRecord){.points = points, .count = G_N_ELEMENTS(points)});

    const PlotSeries *plotted = figure_make(arena, chart)->panels->series_list;
    g_autoptr(GString) path = g_string_new(NULL);
    for (const DataPoint *point = plotted->points; point < plotted->points + plotted->count;
         point++)
        g_string_append_printf(path, "%g,%g ", point->x, point->y);
    cr_expect_str_eq(path->str, "0,1 1,1 1,9 2,9 2,nan 3,5 3.5,5 3.5,nan ");
}

/* 1,000 steps of a second at 10, but for `width` of them at 900 from each of `starts`. */
static Extent focus_on_spikes(const int *starts, size_t count, int width)
{
    g_autoptr(GPtrArray) charts = g_ptr_array_new_with_free_func(chart_destroy);
    Chart *chart = add_chart(charts);
    chart->kind = CHART_STEPS;
    chart->duration = 1000;
    for (size_t i = 0; i < count; i++) {
        Trace *trace = panel_add_trace(chart_add_panel(chart, NULL), "", 0);
        for (int second = 0; second < 1000; second++)
            trace_add(trace, second, second >= starts[i] && second < starts[i] + width ? 900 : 10);
        trace_add(trace, 1000, NAN);
    }
    return chart_find_focus(chart);
}

Test(charts, zooms_in_only_if_that_leaves_every_panels_spike_in_view)
{
    const Extent near = focus_on_spikes((const int[]){500, 504}, 2, 3);
    cr_expect(near.min < 500 && near.max > 507 && near.max - near.min < 100);
    const Extent at_the_end = focus_on_spikes((const int[]){998}, 1, 2);
    cr_expect(at_the_end.min < 998 && at_the_end.max == 1000);
    const Extent apart = focus_on_spikes((const int[]){200, 800}, 2, 3);
    cr_expect_gt(apart.min, apart.max);
    const Extent lasting = focus_on_spikes((const int[]){500}, 1, 100);
    cr_expect_gt(lasting.min, lasting.max);
    const Extent flat = focus_on_spikes((const int[]){500}, 1, 0);
    cr_expect_gt(flat.min, flat.max);
}

/* Where gnuplot is told to put an event's label, in one of two panels. */
static char *place_label(double at, size_t letters)
{
    g_autoptr(Arena) arena = arena_create();
    g_autoptr(GPtrArray) charts = g_ptr_array_new_with_free_func(chart_destroy);
    Chart *chart = add_chart(charts);
    for (int i = 0; i < 2; i++) {
        Trace *trace = panel_add_trace(chart_add_panel(chart, NULL), "", 0);
        trace_add(trace, 0, 1);
        trace_add(trace, 100, 1);
    }
    panel_add_event(chart->panels->pdata[0], at, arena_adopt(arena, g_strnfill(letters, 'Z')));
    g_autoptr(GString) script = g_string_new(NULL);
    gnuplot_append(script, figure_make(arena, chart), IMAGE_SVG);
    const char *label = strstr(script->str, "\"\\132");
    cr_assert_not_null(label);
    const char *place = strstr(label, "at screen ");
    return g_strndup(place, strcspn(place, "\n"));
}

Test(charts, an_events_label_stays_at_its_line_however_long_it_is)
{
    for (int at = 5; at < 100; at += 30) {
        g_autofree char *brief = place_label(at, 2);
        g_autofree char *lengthy = place_label(at, 200);
        cr_expect(g_str_has_suffix(brief, " left"));
        cr_expect(g_str_has_suffix(lengthy, at < 50 ? " left" : " right"), "%d: %s", at, lengthy);
        /* To within the small gap on each side of the line, as a share of the width. */
        const size_t skip = strlen("at screen ");
        cr_expect_float_eq(g_ascii_strtod(brief + skip, NULL), g_ascii_strtod(lengthy + skip, NULL),
                           0.01, "%s, %s", brief, lengthy);
    }
}
