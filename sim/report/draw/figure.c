#include "report/draw/figure.h"

#include "report/charts/focus.h"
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

static bool has_tiles(const Chart *chart)
{
    return chart->kind == CHART_TILES || chart->kind == CHART_RINGS;
}

static void measure_panel(const Chart *chart, const Panel *panel, Extents *extents)
{
    g_autoptr(GArray) stack = g_array_new(FALSE, TRUE, sizeof(double));
    for (guint t = 0; t < panel->traces->len; t++) {
        const GArray *dots = ((const Trace *)panel->traces->pdata[t])->dots;
        g_array_set_size(stack, MAX(stack->len, dots->len));
        for (guint i = 0; i < dots->len; i++) {
            Dot dot = g_array_index(dots, Dot, i);
            extent_include(&extents->x, &chart->x, dot.x);
            if (!isfinite(dot.y))
                continue;
            if (chart->kind == CHART_AREAS)
                dot.low = dot.high = g_array_index(stack, double, i) += dot.y;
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
    if (chart->duration > 0) {
        extent_add(&extents.x, 0);
        extent_add(&extents.x, chart->duration);
    }
    if (chart->y.unit == UNIT_SHARE && extents.y.max > 0.9)
        extent_add(&extents.y, 1);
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
    } else if (chart->kind != CHART_AREAS && !chart->y.categories) {
        draft->y.to += 0.04 * span;
        draft->y.from -= 0.03 * span;
    }
    if (chart->kind == CHART_POINTS && !chart->x.is_log) {
        const double margin = 0.03 * (draft->x.to - draft->x.from);
        draft->x.from -= margin;
        draft->x.to += margin;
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

static Dot place_dot(const Draft *draft, Dot dot)
{
    const double y = ruler_position(&draft->y, dot.y);
    const double low = ruler_position(&draft->y, dot.low);
    const double high = ruler_position(&draft->y, dot.high);
    return (Dot){ruler_position(&draft->x, dot.x), y, isnan(low) ? y : low, isnan(high) ? y : high,
                 dot.is_lower_bound};
}

/* `stack` has the areas' height so far at each dot. */
static Stroke make_stroke(Draft *draft, const Trace *trace, GArray *stack)
{
    const ChartKind kind = draft->chart->kind;
    Dot *dots = ARENA_NEW(draft->arena, Dot, 2 * (size_t)trace->dots->len);
    const Column *column = trace->column;
    Stroke stroke = {.label = trace->label || !column ? trace->label : column->label,
                     .column = column,
                     .colour = palette_colour(trace->colour),
                     .width = kind == CHART_LINES || kind == CHART_STEPS ? 1.8 : 0,
                     .has_markers = kind == CHART_POINTS,
                     .is_points = kind == CHART_POINTS,
                     .is_area = kind == CHART_AREAS,
                     .band_colour =
                         kind == CHART_AREAS ? palette_colour(trace->colour) : COLOUR_BAND,
                     .dots = dots};
    g_array_set_size(stack, MAX(stack->len, trace->dots->len));
    for (guint i = 0; i < trace->dots->len; i++) {
        Dot dot = g_array_index(trace->dots, Dot, i);
        if (stroke.is_area && isfinite(dot.y)) {
            dot.low = g_array_index(stack, double, i);
            dot.high = g_array_index(stack, double, i) += dot.y;
        }
        dot = place_dot(draft, dot);
        if (isnan(dot.x))
            continue;
        stroke.has_band |= dot.high > dot.low && !stroke.is_points;
        /* The step before reaches to here, as a slope would show an effect before its cause. */
        if ((kind == CHART_STEPS || stroke.is_area) && stroke.count > 0 &&
            !isnan(dots[stroke.count - 1].y)) {
            dots[stroke.count] = dots[stroke.count - 1];
            dots[stroke.count++].x = dot.x;
        }
        dots[stroke.count++] = dot;
    }
    add_swatch(draft, (Swatch){trace->label, column, stroke.colour, DASH_NONE, stroke.width > 0});
    return stroke;
}

static void add_strokes(Draft *draft, const Panel *panel, Scene *scene)
{
    Stroke *strokes = ARENA_NEW(draft->arena, Stroke, panel->traces->len);
    g_autoptr(GArray) stack = g_array_new(FALSE, TRUE, sizeof(double));
    for (guint i = 0; i < panel->traces->len; i++)
        strokes[i] = make_stroke(draft, panel->traces->pdata[i], stack);
    scene->strokes = strokes;
    scene->stroke_count = panel->traces->len;
}

static const char *value_text(const Draft *draft, const Axis *axis, double value)
{
    if (axis->categories)
        return axis->categories[(size_t)value];
    return arena_copy(draft->arena, unit_format(axis->unit, value).text);
}

static const char *bar_text(const Draft *draft, const Trace *trace, guint index)
{
    const Dot *dot = &g_array_index(trace->dots, Dot, index);
    if (trace->texts)
        return trace->texts[index];
    return arena_printf(draft->arena, "%s%s", dot->is_lower_bound ? "≥" : "",
                        value_text(draft, &draft->chart->y, dot->y));
}

static void add_bars(Draft *draft, const Trace *trace, GArray *boxes)
{
    const Column *variants = draft->chart->x.columns;
    for (guint i = 0; i < trace->dots->len; i++) {
        const Dot *dot = &g_array_index(trace->dots, Dot, i);
        const Column *column = variants ? &variants[(size_t)dot->x] : trace->column;
        const Box box = {0,
                         ruler_position(&draft->y, dot->y),
                         dot->x,
                         0.76,
                         palette_colour(column ? column->index : trace->colour),
                         column,
                         bar_text(draft, trace, i),
                         ruler_position(&draft->y, dot->low),
                         ruler_position(&draft->y, dot->high)};
        if (!isnan(box.right))
            g_array_append_vals(boxes, &box, 1);
    }
}

static Colour tile_colour(const Ruler *z, double position)
{
    if (z->axis.colours)
        return z->axis.colours[(size_t)position];
    if (z->axis.categories)
        return palette_category(z->axis.categories[(size_t)position], (size_t)position);
    return palette_shade((position - z->from) / (z->to - z->from));
}

static void add_tiles(Draft *draft, const Panel *panel, GArray *boxes)
{
    static const double offsets[] = {[STRIPE_UPPER] = -0.19, [STRIPE_LOWER] = 0.19};
    const Column *variants = draft->chart->y.columns;
    for (guint i = 0; i < panel->tiles->len; i++) {
        const Tile *tile = &g_array_index(panel->tiles, Tile, i);
        const Box box = {ruler_position(&draft->x, tile->from),
                         ruler_position(&draft->x, tile->to),
                         (double)tile->row + offsets[tile->stripe],
                         tile->stripe == STRIPE_WHOLE ? 0.9 : 0.3,
                         tile_colour(&draft->z, ruler_position(&draft->z, tile->z)),
                         variants ? &variants[tile->row] : NULL,
                         value_text(draft, &draft->chart->z, tile->z),
                         NAN,
                         NAN};
        if (!isnan(box.left) && !isnan(box.right))
            g_array_append_vals(boxes, &box, 1);
    }
}

static Scene make_scene(Draft *draft, const Panel *panel)
{
    Scene scene = {
        .column = panel->column, .title = panel->title, .event_count = panel->events->len};
    GArray *boxes = g_array_new(FALSE, FALSE, sizeof(Box));
    if (draft->chart->kind == CHART_BARS && panel->traces->len > 0)
        add_bars(draft, panel->traces->pdata[0], boxes);
    else if (has_tiles(draft->chart))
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

static bool has_tile_of(const Chart *chart, double z)
{
    for (guint p = 0; p < chart->panels->len; p++) {
        const GArray *tiles = ((const Panel *)chart->panels->pdata[p])->tiles;
        for (guint i = 0; i < tiles->len; i++)
            if (g_array_index(tiles, Tile, i).z == z)
                return true;
    }
    return false;
}

static void add_shades(Draft *draft)
{
    const Ruler *z = &draft->z;
    const bool is_linear = !z->axis.categories && !z->axis.is_log;
    for (const Tick *tick = z->ticks; tick < z->ticks + z->tick_count; tick++)
        if (!z->axis.categories || has_tile_of(draft->chart, tick->at))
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
    enum { BAR = 24, TILE = 24, RING = 390, TALLEST_MAP = 420, MAX_ROWS = 64 };
    const Chart *chart = figure->chart;
    const double rows = (double)figure->upright.tick_count;
    if (chart->kind == CHART_RINGS)
        return RING;
    if (chart->kind == CHART_TILES)
        return fmin(TILE * rows, figure->scene_count > 1 ? TALLEST_MAP / 2 : TALLEST_MAP);
    if (chart->kind == CHART_BARS)
        return (figure->scene_count > 1 ? 0.75 * BAR : BAR) * fmin(rows, MAX_ROWS);
    return figure->scene_count > 1 ? 140 : 300;
}

/* A few panels over time stand one above the other, so that their moments line up. */
static size_t scenes_abreast(const Chart *chart)
{
    return chart->panels->len > (chart->duration > 0 ? 3 : 1) ? 2 : 1;
}

static Extent place_focus(const Draft *draft)
{
    const Extent focus = chart_find_focus(draft->chart);
    if (focus.min > focus.max)
        return EXTENT_EMPTY;
    return (Extent){ruler_position(&draft->x, focus.min), ruler_position(&draft->x, focus.max)};
}

const Figure *figure_make(Arena *arena, const Chart *chart)
{
    Draft draft = {arena, chart, .legend = g_array_new(FALSE, FALSE, sizeof(Swatch))};
    make_rulers(&draft);
    Scene *scenes = ARENA_NEW(arena, Scene, chart->panels->len);
    for (guint i = 0; i < chart->panels->len; i++)
        scenes[i] = make_scene(&draft, chart->panels->pdata[i]);
    if (has_tiles(chart))
        add_shades(&draft);

    const bool is_sideways = chart->kind == CHART_BARS;
    Figure *figure = ARENA_NEW(arena, Figure, 1);
    *figure = (Figure){chart,
                       is_sideways ? draft.y : draft.x,
                       is_sideways ? draft.x : draft.y,
                       scenes,
                       chart->panels->len,
                       .scenes_abreast = scenes_abreast(chart),
                       .focus = place_focus(&draft),
                       .is_round = chart->kind == CHART_RINGS};
    figure->scene_height = scene_height(figure);
    add_limits(&draft, figure);
    figure->legend = arena_adopt_array(arena, draft.legend, &figure->legend_count);
    return figure;
}
