#include "report/charts/thinning.h"

#include <criterion/criterion.h>
#include <math.h>

enum { PANELS = 100, STEPS = 2000 };

/* The step that is drawn at this time. */
static const DataPoint *step_at(const Trace *trace, double time)
{
    guint index = 0;
    while (index + 1 < trace->points->len &&
           g_array_index(trace->points, DataPoint, index + 1).x <= time)
        index++;
    return &g_array_index(trace->points, DataPoint, index);
}

/* Noise about 50, with a gap and a spike. The spike is in one window of its point, so the mean does
 * not show it. */
static Estimate noisy_step(int panel, int step)
{
    if (step == 7 * panel + 1 || step == STEPS)
        return (Estimate){NAN, NAN, NAN, 1};
    return (Estimate){50 + sin(step), 45, step == 19 * panel ? 900 : 55, 1};
}

Test(thinning, keeps_each_spike_and_gap_at_its_own_time)
{
    g_autoptr(GPtrArray) charts = g_ptr_array_new_with_free_func(chart_destroy);
    Chart *chart = chart_list_add(&(ChartList){.charts = charts},
                                  (Chart){.kind = CHART_STEPS, .x = AXIS_TIME});
    for (int p = 0; p < PANELS; p++) {
        Trace *trace = panel_add_trace(chart_add_panel(chart, NULL), "", 0);
        for (int i = 0; i <= STEPS; i++)
            trace_add_estimate(trace, i, noisy_step(p, i), false);
    }
    thin_charts(charts);

    for (int p = 0; p < PANELS; p++) {
        const Trace *trace = ((const PanelSpec *)chart->panels->pdata[p])->traces->pdata[0];
        cr_expect_leq(trace->points->len, STEP_BUDGET / PANELS);
        int wrong = 0;
        for (int i = 0; i <= STEPS; i++) {
            const Estimate measured = noisy_step(p, i);
            const DataPoint *drawn = step_at(trace, i);
            if (isnan(measured.mean))
                wrong += !isnan(drawn->y);
            else
                wrong += !(fabs(drawn->y - measured.mean) <= 2 && drawn->high == measured.high);
        }
        cr_expect_eq(wrong, 0, "panel %d", p);
    }
}

Test(thinning, moves_no_share_of_an_area_to_before_its_event)
{
    g_autoptr(GPtrArray) charts = g_ptr_array_new_with_free_func(chart_destroy);
    Chart *chart = chart_list_add(&(ChartList){.charts = charts},
                                  (Chart){.kind = CHART_AREAS, .x = AXIS_TIME});
    for (int p = 0; p < PANELS; p++) {
        PanelSpec *panel = chart_add_panel(chart, NULL);
        const int event = 900 + p;
        panel_add_event(panel, event, "slow");
        Trace *ok = panel_add_trace(panel, "ok", 0);
        Trace *timed_out = panel_add_trace(panel, "timed out", 1);
        for (int i = 0; i < STEPS; i++) {
            const double share = i < event ? 0 : 0.001 * (2 + sin(i));
            trace_add(ok, i, 1 - share);
            trace_add(timed_out, i, share);
        }
        trace_add(ok, STEPS, NAN);
        trace_add(timed_out, STEPS, NAN);
    }
    thin_charts(charts);

    for (int p = 0; p < PANELS; p++) {
        const PanelSpec *panel = chart->panels->pdata[p];
        const Trace *timed_out = panel->traces->pdata[1];
        cr_expect_lt(timed_out->points->len, STEPS / 10);
        cr_expect_eq(step_at(timed_out, 900 + p - 0.5)->y, 0);
        cr_expect_gt(step_at(timed_out, 900 + p)->y, 0);
        cr_expect_float_eq(step_at(panel->traces->pdata[0], 1500)->y + step_at(timed_out, 1500)->y,
                           1, 1e-12);
    }
}

Test(thinning, gives_joined_tiles_their_highest_value)
{
    static const char *const rows[] = {"a", NULL};
    g_autoptr(GPtrArray) charts = g_ptr_array_new_with_free_func(chart_destroy);
    PanelSpec *panel =
        chart_add_panel(chart_list_add(&(ChartList){.charts = charts},
                                       (Chart){.kind = CHART_TILES, .y = {.categories = rows}}),
                        NULL);
    for (int i = 0; i < 10000; i++)
        panel_add_tile(panel, (Tile){i, i + 1, 0, .z = i == 4321 ? 9 : 1});
    thin_charts(charts);
    cr_assert_lt(panel->tiles->len, 1000);
    double reached = 0;
    for (guint i = 0; i < panel->tiles->len; i++) {
        const Tile *tile = &g_array_index(panel->tiles, Tile, i);
        cr_expect_eq(tile->from, reached);
        cr_expect_eq(tile->z, tile->from <= 4321 && 4321 < tile->to ? 9 : 1);
        reached = tile->to;
    }
    cr_expect_eq(reached, 10000);
}
