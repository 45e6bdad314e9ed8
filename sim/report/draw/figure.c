#include "report/draw/figure.h"

#include "report/text.h"

#include <math.h>

enum { LONGEST_LABEL = 56 };

typedef struct Draft {
    Arena *arena;
    const Chart *chart;
    Ruler x;
    Ruler y;
    Ruler z;
    GArray *legend;
} Draft;

typedef struct Extents {
    Extent x;
    Extent y;
    Extent z;
} Extents;

static void measure_panel(const Chart *chart, const Panel *panel, Extents *extents)
{
    g_autoptr(GArray) stack = g_array_new(FALSE, TRUE, sizeof(double));
    for (guint t = 0; t < panel->traces->len; t++) {
        const GArray *dots = ((const Trace *)panel->traces->pdata[t])->dots;
        g_array_set_size(stack, MAX(stack->len, dots->len));
        for (guint i = 0; i < dots->len; i++) {
            Dot dot = g_array_index(dots, Dot, i);
            if (!isfinite(dot.y))
                continue;
            if (chart->kind == CHART_AREAS)
                dot.low = dot.high = g_array_index(stack, double, i) += dot.y;
            extent_include(&extents->x, &chart->x, dot.x);
            extent_include(&extents->y, &chart->y, dot.y);
            extent_include(&extents->y, &chart->y, dot.low);
            extent_include(&extents->y, &chart->y, dot.high);
        }
    }
    for (guint i = 0; i < panel->tiles->len; i++) {
        const Tile *tile = &g_array_index(panel->tiles, Tile, i);
        extent_include(&extents->x, &chart->x, tile->from);
        extent_include(&extents->x, &chart->x, tile->to);
        extent_include(&extents->z, &chart->z, tile->z);
    }
    for (guint i = 0; i < panel->events->len; i++)
        extent_include(&extents->x, &chart->x, g_array_index(panel->events, Rule, i).at);
}

static void make_rulers(Draft *draft)
{
    const Chart *chart = draft->chart;
    Extents extents = {EXTENT_EMPTY, EXTENT_EMPTY, EXTENT_EMPTY};
    for (guint i = 0; i < chart->panels->len; i++)
        measure_panel(chart, chart->panels->pdata[i], &extents);
    for (guint i = 0; i < chart->limits->len; i++)
        extent_include(&extents.y, &chart->y, g_array_index(chart->limits, Rule, i).at);
    /* From zero, so that a small difference looks small. */
    extent_include(&extents.y, &chart->y, 0);
    extent_include(&extents.z, &chart->z, 0);
    draft->x = ruler_make(draft->arena, &chart->x, extents.x);
    draft->y = ruler_make(draft->arena, &chart->y, extents.y);
    draft->z = ruler_make(draft->arena, &chart->z, extents.z);

    /* Room for a bar's value, and for a line that would otherwise lie on the frame. */
    const double span = draft->y.to - draft->y.from;
    if (chart->kind == CHART_BARS) {
        draft->y.to += 0.25 * span;
    } else if (chart->kind == CHART_LINES && !chart->y.categories) {
        draft->y.to += 0.04 * span;
        draft->y.from -= 0.02 * span;
    }
}

static void add_swatch(Draft *draft, Swatch swatch)
{
    if (!swatch.label)
        return;
    swatch.label = arena_adopt(draft->arena, text_shorten(swatch.label, LONGEST_LABEL));
    for (guint i = 0; i < draft->legend->len; i++) {
        const Swatch *known = &g_array_index(draft->legend, Swatch, i);
        if (known->colour == swatch.colour && g_str_equal(known->label, swatch.label))
            return;
    }
    g_array_append_vals(draft->legend, &swatch, 1);
}

/* A dot with no neighbour draws no line. */
static bool is_mostly_lone_dots(const Dot *dots, size_t count)
{
    size_t drawn = 0;
    size_t lone = 0;
    for (size_t i = 0; i < count; i++) {
        drawn += isnan(dots[i].y) ? 0 : 1;
        lone += !isnan(dots[i].y) && (i == 0 || isnan(dots[i - 1].y)) &&
                (i + 1 == count || isnan(dots[i + 1].y));
    }
    return 4 * lone > drawn;
}

/* `stack` has the areas' height so far at each dot. */
static Stroke make_stroke(Draft *draft, const Trace *trace, GArray *stack)
{
    Dot *dots = ARENA_NEW(draft->arena, Dot, trace->dots->len);
    Stroke stroke = {trace->label,
                     trace->column,
                     trace->is_backdrop ? COLOUR_BACKDROP : palette_colour(trace->colour),
                     trace->is_dashed ? DASH_LONG : palette_dash(trace->colour),
                     .is_area = draft->chart->kind == CHART_AREAS,
                     .dots = dots};
    g_array_set_size(stack, MAX(stack->len, trace->dots->len));
    for (guint i = 0; i < trace->dots->len; i++) {
        Dot dot = g_array_index(trace->dots, Dot, i);
        if (stroke.is_area && isfinite(dot.y)) {
            dot.low = g_array_index(stack, double, i);
            dot.high = g_array_index(stack, double, i) += dot.y;
        }
        const double y = ruler_position(&draft->y, dot.y);
        const double low = ruler_position(&draft->y, dot.low);
        const double high = ruler_position(&draft->y, dot.high);
        dot = (Dot){ruler_position(&draft->x, dot.x), y, isnan(low) ? y : low,
                    isnan(high) ? y : high, dot.is_lower_bound};
        stroke.has_band |= dot.high > dot.low;
        if (!isnan(dot.x))
            dots[stroke.count++] = dot;
    }
    stroke.has_markers = trace->has_markers || is_mostly_lone_dots(dots, stroke.count);
    add_swatch(draft, (Swatch){trace->label, trace->column, stroke.colour, stroke.dash,
                               !stroke.is_area && !trace->is_backdrop});
    return stroke;
}

static void add_strokes(Draft *draft, const Panel *panel, Scene *scene)
{
    const guint count = panel->traces->len;
    Stroke *strokes = ARENA_NEW(draft->arena, Stroke, count);
    g_autoptr(GArray) stack = g_array_new(FALSE, TRUE, sizeof(double));
    for (guint i = 0; i < count; i++) {
        const Trace *trace = panel->traces->pdata[i];
        strokes[i] = make_stroke(draft, trace, stack);
        if (strokes[i].is_area || trace->is_backdrop)
            continue;
        /* Each is thinner than the one beneath, so that lines which coincide all show. */
        strokes[i].width = count > 1 && count <= 6 ? 3.2 - 2.0 * i / (count - 1) : 1.6;
    }
    scene->strokes = strokes;
    scene->stroke_count = count;
}

static const char *value_text(const Draft *draft, const Axis *axis, double value)
{
    if (axis->categories)
        return axis->categories[(size_t)value];
    return arena_copy(draft->arena, unit_format(axis->unit, value).text);
}

static void add_bars(Draft *draft, const Panel *panel, GArray *boxes)
{
    const double thickness = 0.76 / panel->traces->len;
    for (guint t = 0; t < panel->traces->len; t++) {
        const Trace *trace = panel->traces->pdata[t];
        for (guint i = 0; i < trace->dots->len; i++) {
            const Dot *dot = &g_array_index(trace->dots, Dot, i);
            const Box box = {draft->y.axis.is_log ? draft->y.from : 0,
                             ruler_position(&draft->y, dot->y),
                             dot->x + (t - (panel->traces->len - 1) / 2.0) * thickness,
                             thickness,
                             palette_colour(trace->colour),
                             trace->column,
                             value_text(draft, &draft->chart->y, dot->y),
                             ruler_position(&draft->y, dot->low),
                             ruler_position(&draft->y, dot->high)};
            if (!isnan(box.right))
                g_array_append_vals(boxes, &box, 1);
        }
        if (!panel->column || panel->traces->len > 1)
            add_swatch(draft, (Swatch){trace->label, trace->column, palette_colour(trace->colour),
                                       DASH_NONE, false});
    }
}

static Colour tile_colour(const Ruler *z, double position)
{
    if (z->axis.categories)
        return palette_category(z->axis.categories[(size_t)position], (size_t)position);
    return palette_shade((position - z->from) / (z->to - z->from));
}

static void add_tiles(Draft *draft, const Panel *panel, GArray *boxes)
{
    for (guint i = 0; i < panel->tiles->len; i++) {
        const Tile *tile = &g_array_index(panel->tiles, Tile, i);
        const Box box = {ruler_position(&draft->x, tile->from),
                         ruler_position(&draft->x, tile->to),
                         (double)tile->row,
                         0.9,
                         tile_colour(&draft->z, ruler_position(&draft->z, tile->z)),
                         NULL,
                         value_text(draft, &draft->chart->z, tile->z),
                         NAN,
                         NAN};
        if (!isnan(box.left) && !isnan(box.right))
            g_array_append_vals(boxes, &box, 1);
    }
}

static Scene make_scene(Draft *draft, const Panel *panel)
{
    Scene scene = {.column = panel->column, .event_count = panel->events->len};
    GArray *boxes = g_array_new(FALSE, FALSE, sizeof(Box));
    if (draft->chart->kind == CHART_BARS)
        add_bars(draft, panel, boxes);
    else if (draft->chart->kind == CHART_TILES)
        add_tiles(draft, panel, boxes);
    else
        add_strokes(draft, panel, &scene);
    scene.boxes = arena_adopt_array(draft->arena, boxes, &scene.box_count);

    Rule *events = ARENA_NEW(draft->arena, Rule, scene.event_count);
    for (size_t i = 0; i < scene.event_count; i++) {
        const Rule *event = &g_array_index(panel->events, Rule, i);
        events[i] = (Rule){ruler_position(&draft->x, event->at),
                           arena_adopt(draft->arena, text_shorten(event->label, LONGEST_LABEL)),
                           event->columns};
    }
    scene.events = events;
    return scene;
}

static void add_shades(Draft *draft)
{
    const Ruler *z = &draft->z;
    const bool is_linear = !z->axis.categories && !z->axis.is_log;
    for (const Tick *tick = z->ticks; tick < z->ticks + z->tick_count; tick++)
        add_swatch(draft, (Swatch){.label = arena_printf(draft->arena, "%s%s", tick->label,
                                                         is_linear ? z->suffix : ""),
                                   .colour = tile_colour(z, tick->at)});
}

static void add_limits(Draft *draft, Figure *figure)
{
    const GArray *rules = draft->chart->limits;
    Limit *limits = ARENA_NEW(draft->arena, Limit, rules->len);
    figure->limits = limits;
    for (guint i = 0; i < rules->len; i++) {
        const Rule *rule = &g_array_index(rules, Rule, i);
        const Limit limit = {ruler_position(&draft->y, rule->at),
                             (Dash)(DASH_LONG + i % (DASH_COUNT - DASH_LONG))};
        if (isnan(limit.at))
            continue;
        limits[figure->limit_count++] = limit;
        add_swatch(draft, (Swatch){rule->label, NULL, COLOUR_INK, limit.dash, true});
    }
}

static double scene_height(const Figure *figure)
{
    enum { BAR = 19, TILE = 24, TALLEST_MAP = 420, MOST_ROWS = 64 };
    const Chart *chart = figure->chart;
    const double rows = (double)figure->upright.tick_count;
    if (chart->kind == CHART_TILES)
        return fmin(TILE * rows, figure->scene_count > 1 ? TALLEST_MAP / 2 : TALLEST_MAP);
    if (chart->kind != CHART_BARS)
        return figure->scene_count > 1 ? 170 : 320;
    guint traces = 1;
    for (guint i = 0; i < chart->panels->len; i++)
        traces = MAX(traces, ((const Panel *)chart->panels->pdata[i])->traces->len);
    return BAR * (traces + 0.15) * fmin(rows, MOST_ROWS);
}

const Figure *figure_make(Arena *arena, const Chart *chart)
{
    Draft draft = {arena, chart, .legend = g_array_new(FALSE, FALSE, sizeof(Swatch))};
    make_rulers(&draft);
    Scene *scenes = ARENA_NEW(arena, Scene, chart->panels->len);
    for (guint i = 0; i < chart->panels->len; i++)
        scenes[i] = make_scene(&draft, chart->panels->pdata[i]);
    if (chart->kind == CHART_TILES)
        add_shades(&draft);

    const bool is_sideways = chart->kind == CHART_BARS;
    Figure *figure = ARENA_NEW(arena, Figure, 1);
    *figure = (Figure){chart,
                       is_sideways ? draft.y : draft.x,
                       is_sideways ? draft.x : draft.y,
                       scenes,
                       chart->panels->len,
                       .scenes_abreast = chart->panels->len > 1 ? 2 : 1,
                       .focus = EXTENT_EMPTY,
                       .is_round = chart->kind == CHART_RINGS};
    figure->scene_height = scene_height(figure);
    add_limits(&draft, figure);
    figure->legend = arena_adopt_array(arena, draft.legend, &figure->legend_count);
    return figure;
}
