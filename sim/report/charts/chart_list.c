#include "report/charts/chart_list.h"

#include "report/charts/thinning.h"
#include "report/lists.h"

#include <math.h>
#include <string.h>

enum { MAX_CHARTS = 6, MAX_PANELS = 24, MAX_EVENTS = 200, LONGEST_FILE_NAME = 60 };

static bool can_draw(AxisSpec axis, double value)
{
    return isfinite(value) && (!axis.is_log || value > 0);
}

static bool has_data(const Chart *chart, const Trace *trace)
{
    for (guint i = 0; i < trace->points->len; i++) {
        const DataPoint *point = &g_array_index(trace->points, DataPoint, i);
        if (can_draw(chart->x, point->x) && can_draw(chart->y, point->y))
            return true;
    }
    return false;
}

/* If no panel has data, it drops them all. */
static void drop_empty_panels(Chart *chart)
{
    bool has_any = false;
    for (guint p = chart->panels->len; p-- > 0;) {
        PanelSpec *panel = chart->panels->pdata[p];
        for (guint t = panel->traces->len; t-- > 0;)
            if (!has_data(chart, panel->traces->pdata[t]))
                g_ptr_array_remove_index(panel->traces, t);
        if (panel->traces->len > 0 || panel->tiles->len > 0)
            has_any = true;
        else if (!panel->may_be_empty)
            g_ptr_array_remove_index(chart->panels, p);
    }
    if (!has_any)
        g_ptr_array_set_size(chart->panels, 0);
}

static void add_remark(Chart *chart, Arena *arena, const char *remark)
{
    chart->caption = arena_printf(arena, "%s %s", remark, chart->caption ? chart->caption : "");
}

static bool is_same_number(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static bool are_same_traces(const Trace *a, const Trace *b)
{
    bool is_same = a->points->len == b->points->len && g_strcmp0(a->label, b->label) == 0;
    for (guint i = 0; is_same && i < a->points->len; i++) {
        const DataPoint *one = &g_array_index(a->points, DataPoint, i);
        const DataPoint *other = &g_array_index(b->points, DataPoint, i);
        is_same = one->x == other->x && is_same_number(one->y, other->y) &&
                  is_same_number(one->low, other->low) && is_same_number(one->high, other->high) &&
                  one->is_lower_bound == other->is_lower_bound;
    }
    return is_same;
}

/* What its title adds to the variant's name. */
static const char *title_suffix(const PanelSpec *panel)
{
    return panel->title + strlen(panel->column->label);
}

static bool show_the_same(const PanelSpec *a, const PanelSpec *b)
{
    bool is_same = a->column && b->column && g_str_equal(title_suffix(a), title_suffix(b)) &&
                   a->traces->len == b->traces->len && a->events->len == b->events->len &&
                   a->tiles->len == b->tiles->len;
    for (guint i = 0; is_same && i < a->events->len; i++) {
        const ReferenceLine *one = &g_array_index(a->events, ReferenceLine, i);
        const ReferenceLine *other = &g_array_index(b->events, ReferenceLine, i);
        is_same = one->at == other->at && g_str_equal(one->label, other->label);
    }
    for (guint i = 0; is_same && i < a->tiles->len; i++) {
        const Tile *one = &g_array_index(a->tiles, Tile, i);
        const Tile *other = &g_array_index(b->tiles, Tile, i);
        is_same = one->from == other->from && one->to == other->to && one->row == other->row &&
                  one->z == other->z;
    }
    for (guint i = 0; is_same && i < a->traces->len; i++)
        is_same = are_same_traces(a->traces->pdata[i], b->traces->pdata[i]);
    return is_same;
}

/* Variants share their traffic and layouts, so their panels are often identical. One then stands
 * for all. */
static void merge_equal_panels(Chart *chart, const VariantComparison *comparison)
{
    if (chart->panels->len < 2 || chart->panels->len != comparison->column_count)
        return;
    PanelSpec *first = chart->panels->pdata[0];
    for (guint p = 1; p < chart->panels->len; p++)
        if (!show_the_same(first, chart->panels->pdata[p]))
            return;
    g_ptr_array_set_size(chart->panels, 1);
    first->title = arena_printf(comparison->arena, "every variant%s", title_suffix(first));
    first->column = NULL;
    for (guint t = 0; t < first->traces->len; t++)
        ((Trace *)first->traces->pdata[t])->column = NULL;
    for (guint i = 0; i < first->events->len; i++)
        g_array_index(first->events, ReferenceLine, i).columns = 0;
}

static void limit_panels(Chart *chart, Arena *arena)
{
    if (chart->panels->len <= MAX_PANELS)
        return;
    add_remark(chart, arena,
               arena_printf(arena, "The first %d of %u variants.", MAX_PANELS, chart->panels->len));
    g_ptr_array_set_size(chart->panels, MAX_PANELS);
}

static void limit_events(Chart *chart, Arena *arena)
{
    const guint max = MAX_EVENTS / MAX(chart->panels->len, 2);
    bool is_cut = false;
    for (guint p = 0; p < chart->panels->len; p++) {
        GArray *events = ((PanelSpec *)chart->panels->pdata[p])->events;
        is_cut |= events->len > max;
        g_array_set_size(events, MIN(events->len, max));
    }
    if (is_cut)
        add_remark(chart, arena, arena_printf(arena, "Only the first %u events are marked.", max));
}

static const char *file_name(Arena *arena, const char *wanted, GHashTable *taken)
{
    g_autoptr(GString) stem = g_string_new(NULL);
    for (; *wanted && stem->len < LONGEST_FILE_NAME; wanted++) {
        if (g_ascii_isalnum(*wanted))
            g_string_append_c(stem, g_ascii_tolower(*wanted));
        else if (stem->len > 0 && stem->str[stem->len - 1] != '-')
            g_string_append_c(stem, '-');
    }
    if (g_str_has_suffix(stem->str, "-"))
        g_string_truncate(stem, stem->len - 1);
    if (stem->len == 0)
        g_string_assign(stem, "chart");
    const char *name = arena_copy(arena, stem->str);
    for (int number = 2; !g_hash_table_add(taken, (gpointer)name); number++)
        name = arena_printf(arena, "%s-%d", stem->str, number);
    return name;
}

ChartList *chart_list_create(const VariantComparison *comparison)
{
    ChartList *chart_list = g_new(ChartList, 1);
    GPtrArray *charts = g_ptr_array_new_with_free_func(chart_destroy);
    *chart_list =
        (ChartList){.comparison = comparison, .arena = comparison->arena, .charts = charts};
    g_autoptr(GPtrArray) makers = list_in_order(CHART_MAKERS);
    for (guint i = 0; i < makers->len && !chart_list->is_closed; i++)
        ((const ChartMaker *)makers->pdata[i])->add(chart_list, comparison);

    guint place = 0;
    if (g_ptr_array_find(charts, chart_list->headline, &place))
        g_ptr_array_insert(charts, 0, g_ptr_array_steal_index(charts, place));
    for (guint i = charts->len; i-- > 0;) {
        Chart *chart = charts->pdata[i];
        drop_empty_panels(chart);
        /* The finding is still to be stated, even if no variant has a value to draw. */
        if (chart->panels->len == 0 && chart == chart_list->headline)
            chart_add_panel(chart, NULL);
        merge_equal_panels(chart, comparison);
        limit_panels(chart, chart_list->arena);
        limit_events(chart, chart_list->arena);
        if (chart->panels->len == 0)
            g_ptr_array_remove_index(charts, i);
    }
    chart_list->left_out = charts->len - MIN(charts->len, MAX_CHARTS);
    g_ptr_array_set_size(charts, (int)MIN(charts->len, MAX_CHARTS));
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < charts->len; i++) {
        Chart *chart = charts->pdata[i];
        chart->name = file_name(chart_list->arena, chart->name, names);
    }
    thin_charts(charts);
    return chart_list;
}

void chart_list_destroy(ChartList *chart_list)
{
    g_ptr_array_unref(chart_list->charts);
    g_free(chart_list);
}
