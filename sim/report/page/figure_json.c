#include "report/page/figure_json.h"

#include "report/format/json.h"

#include <math.h>

/* Short numbers keep the page small: whole ones lose their ".0", and values all but four digits. */
static json_t *position(double value)
{
    return value == round(value) && fabs(value) < 1e15 ? json_integer((json_int_t)value)
                                                       : json_from_number(value);
}

static json_t *rounded(double value)
{
    const double last_digit = value == 0 ? 1 : pow(10, fmin(floor(log10(fabs(value))) - 4, 0));
    return position(round(value / last_digit) * last_digit);
}

static json_t *from_colour(Colour colour)
{
    return json_sprintf("#%06x", colour);
}

static json_t *from_column(const Column *column)
{
    return column ? json_integer((json_int_t)column->index) : json_null();
}

static json_t *from_axis(const Axis *axis)
{
    const char *kind = axis->spec.is_log ? "log" : "linear";
    if (g_strcmp0(axis->spec.title, AXIS_TIME.title) == 0 && !axis->spec.is_log)
        kind = "time";
    if (axis->spec.categories || axis->spec.is_percentile)
        kind = axis->spec.categories ? "categories" : "percentile";
    json_t *ticks = json_array();
    for (const Tick *tick = axis->ticks; tick < axis->ticks + axis->tick_count; tick++)
        json_array_append_new(ticks, json_pack("[os]", position(tick->at), tick->label));
    return json_pack("{ss ss ss sf sf so}", "kind", kind, "title", axis->title, "suffix",
                     axis->suffix, "from", axis->from, "to", axis->to, "ticks", ticks);
}

/* As short a list as will do, since points take up most of the page's size. */
static json_t *from_point(const DataPoint *point, bool is_area)
{
    json_t *json = json_pack("[oo]", position(point->x), rounded(point->y));
    if (point->high > point->low || is_area || point->is_lower_bound) {
        json_array_append_new(json, rounded(point->low));
        json_array_append_new(json, rounded(point->high));
    }
    if (point->is_lower_bound)
        json_array_append_new(json, json_true());
    return json;
}

static json_t *from_series(const PlotSeries *series)
{
    json_t *points = json_array();
    for (const DataPoint *point = series->points; point < series->points + series->count; point++)
        json_array_append_new(points, from_point(point, series->is_area));
    return json_pack("{ss? so so si sf sb sb so sb so}", "label", series->label, "variant",
                     from_column(series->column), "colour", from_colour(series->colour), "dash",
                     (int)series->dash, "width", series->width, "markers", series->has_markers,
                     "band", series->has_band, "bandColour", from_colour(series->band_colour),
                     "area", series->is_area, "points", points);
}

static json_t *from_box(const Box *box)
{
    json_t *json =
        json_pack("[ooooos]", position(box->left), position(box->right), rounded(box->middle),
                  rounded(box->thickness), from_colour(box->colour), box->value);
    if (box->column || box->high > box->low) {
        json_array_append_new(json, from_column(box->column));
        json_array_append_new(json, rounded(box->low));
        json_array_append_new(json, rounded(box->high));
    }
    return json;
}

static json_t *from_event(const ReferenceLine *event)
{
    json_t *variants = json_array();
    for (uint64_t rest = event->columns; rest != 0; rest &= rest - 1)
        json_array_append_new(variants, json_integer(__builtin_ctzll(rest)));
    return json_pack("{so ss so}", "at", position(event->at), "label", event->label, "variants",
                     variants);
}

static json_t *from_panel(const Panel *panel)
{
    json_t *series_list = json_array();
    json_t *boxes = json_array();
    json_t *events = json_array();
    for (size_t i = 0; i < panel->series_count; i++)
        json_array_append_new(series_list, from_series(&panel->series_list[i]));
    for (size_t i = 0; i < panel->box_count; i++)
        json_array_append_new(boxes, from_box(&panel->boxes[i]));
    for (const ReferenceLine *event = panel->events; event < panel->events + panel->event_count;
         event++)
        json_array_append_new(events, from_event(event));
    return json_pack("{so ss? so so so}", "variant", from_column(panel->column), "title",
                     panel->title, "seriesList", series_list, "boxes", boxes, "events", events);
}

static json_t *from_figure(const Figure *figure)
{
    json_t *panels = json_array();
    json_t *limits = json_array();
    json_t *legend = json_array();
    for (size_t i = 0; i < figure->panel_count; i++)
        json_array_append_new(panels, from_panel(&figure->panels[i]));
    for (const GateLine *limit = figure->limits; limit < figure->limits + figure->limit_count;
         limit++)
        json_array_append_new(
            limits, json_pack("{so si}", "at", position(limit->at), "dash", (int)limit->dash));
    for (const LegendEntry *entry = figure->legend; entry < figure->legend + figure->legend_count;
         entry++)
        json_array_append_new(legend, json_pack("{ss so so si sb}", "label", entry->label,
                                                "variant", from_column(entry->column), "colour",
                                                from_colour(entry->colour), "dash",
                                                (int)entry->dash, "line", entry->is_line));
    json_t *focus = figure->focus.min < figure->focus.max
                        ? json_pack("{sf sf}", "from", figure->focus.min, "to", figure->focus.max)
                        : json_null();
    return json_pack("{ss sb sb so sf si so so so so so}", "name", figure->chart->name, "bars",
                     figure->chart->kind == CHART_BARS, "round", figure->is_round, "focus", focus,
                     "height", figure->panel_height, "panelsPerRow", (int)figure->panels_per_row,
                     "x", from_axis(&figure->x), "y", from_axis(&figure->y), "panels", panels,
                     "limits", limits, "legend", legend);
}

json_t *figure_json(const GPtrArray *figures)
{
    json_t *all = json_array();
    for (guint i = 0; i < figures->len; i++)
        json_array_append_new(all, from_figure(figures->pdata[i]));
    return all;
}
