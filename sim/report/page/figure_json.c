#include "report/page/figure_json.h"

#include "report/json.h"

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

static json_t *from_ruler(const Ruler *ruler)
{
    const char *kind = ruler->axis.is_log ? "log" : "linear";
    if (g_strcmp0(ruler->axis.title, AXIS_TIME.title) == 0 && !ruler->axis.is_log)
        kind = "time";
    if (ruler->axis.categories || ruler->axis.is_percentile)
        kind = ruler->axis.categories ? "categories" : "percentile";
    json_t *ticks = json_array();
    for (const Tick *tick = ruler->ticks; tick < ruler->ticks + ruler->tick_count; tick++)
        json_array_append_new(ticks, json_pack("[os]", position(tick->at), tick->label));
    return json_pack("{ss ss ss sf sf so}", "kind", kind, "title", ruler->title, "suffix",
                     ruler->suffix, "from", ruler->from, "to", ruler->to, "ticks", ticks);
}

/* As short a list as will do, since dots are most of the page. */
static json_t *from_dot(const Dot *dot, bool is_area)
{
    json_t *json = json_pack("[oo]", position(dot->x), rounded(dot->y));
    if (dot->high > dot->low || is_area || dot->is_lower_bound) {
        json_array_append_new(json, rounded(dot->low));
        json_array_append_new(json, rounded(dot->high));
    }
    if (dot->is_lower_bound)
        json_array_append_new(json, json_true());
    return json;
}

static json_t *from_stroke(const Stroke *stroke)
{
    json_t *dots = json_array();
    for (const Dot *dot = stroke->dots; dot < stroke->dots + stroke->count; dot++)
        json_array_append_new(dots, from_dot(dot, stroke->is_area));
    return json_pack("{ss? so so si sf sb sb so sb so}", "label", stroke->label, "variant",
                     from_column(stroke->column), "colour", from_colour(stroke->colour), "dash",
                     (int)stroke->dash, "width", stroke->width, "markers", stroke->has_markers,
                     "band", stroke->has_band, "bandColour", from_colour(stroke->band_colour),
                     "area", stroke->is_area, "dots", dots);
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

static json_t *from_event(const Rule *event)
{
    json_t *variants = json_array();
    for (uint64_t rest = event->columns; rest != 0; rest &= rest - 1)
        json_array_append_new(variants, json_integer(__builtin_ctzll(rest)));
    return json_pack("{so ss so}", "at", position(event->at), "label", event->label, "variants",
                     variants);
}

static json_t *from_scene(const Scene *scene)
{
    json_t *strokes = json_array();
    json_t *boxes = json_array();
    json_t *events = json_array();
    for (size_t i = 0; i < scene->stroke_count; i++)
        json_array_append_new(strokes, from_stroke(&scene->strokes[i]));
    for (size_t i = 0; i < scene->box_count; i++)
        json_array_append_new(boxes, from_box(&scene->boxes[i]));
    for (const Rule *event = scene->events; event < scene->events + scene->event_count; event++)
        json_array_append_new(events, from_event(event));
    return json_pack("{so ss? so so so}", "variant", from_column(scene->column), "title",
                     scene->title, "strokes", strokes, "boxes", boxes, "events", events);
}

static json_t *from_figure(const Figure *figure)
{
    json_t *scenes = json_array();
    json_t *limits = json_array();
    json_t *legend = json_array();
    for (size_t i = 0; i < figure->scene_count; i++)
        json_array_append_new(scenes, from_scene(&figure->scenes[i]));
    for (const Limit *limit = figure->limits; limit < figure->limits + figure->limit_count; limit++)
        json_array_append_new(
            limits, json_pack("{so si}", "at", position(limit->at), "dash", (int)limit->dash));
    for (const Swatch *swatch = figure->legend; swatch < figure->legend + figure->legend_count;
         swatch++)
        json_array_append_new(legend, json_pack("{ss so so si sb}", "label", swatch->label,
                                                "variant", from_column(swatch->column), "colour",
                                                from_colour(swatch->colour), "dash",
                                                (int)swatch->dash, "line", swatch->is_line));
    json_t *focus = figure->focus.min < figure->focus.max
                        ? json_pack("{sf sf}", "from", figure->focus.min, "to", figure->focus.max)
                        : json_null();
    return json_pack("{ss sb sb so sf si so so so so so}", "name", figure->chart->name, "bars",
                     figure->chart->kind == CHART_BARS, "round", figure->is_round, "focus", focus,
                     "height", figure->scene_height, "abreast", (int)figure->scenes_abreast,
                     "across", from_ruler(&figure->across), "upright", from_ruler(&figure->upright),
                     "scenes", scenes, "limits", limits, "legend", legend);
}

json_t *figure_json(const GPtrArray *figures)
{
    json_t *all = json_array();
    for (guint i = 0; i < figures->len; i++)
        json_array_append_new(all, from_figure(figures->pdata[i]));
    return all;
}
