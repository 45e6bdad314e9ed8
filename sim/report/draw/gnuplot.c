#include "report/draw/gnuplot.h"

#include "base/words.h"
#include "report/draw/plot.h"
#include "report/text.h"

#include <math.h>
#include <string.h>

const char *const PICTURE_ENDINGS[PICTURE_COUNT] = {"svg", "png"};

/* In pixels. LETTER is the width of a usual one, and RIGHT the room beside a scene. */
enum { WIDTH = 960, MARGIN = 16, RIGHT = 22, LINE = 17, LETTER = 7, SWATCH = 26 };
enum { EVENT_LANES = 4, EVENT_GAP = 4 };

static const double BOLD_WIDENING = 1.1;

typedef struct Canvas {
    GString *script; /* NULL while text is only measured */
    const Figure *figure;
    Picture picture;
    double height;
    double gutter;   /* left of a scene, for its axis */
    double headroom; /* above a scene, for its title and events */
    double scene_width;
} Canvas;

/* A little over what it takes in DejaVu Sans, which is among the widest of fonts. */
static double pixel_width(const char *text)
{
    double width = LETTER * (double)text_width(text);
    for (const char *at = text; *at; at++) {
        if (strchr(" .,:;'!|/()-fijlrtI", *at))
            width -= 2.5;
        else if (strchr("mwMW%@=+<>", *at) || (unsigned char)*at >= 0xc0)
            width += 4;
        else if (g_ascii_isupper(*at))
            width += 1.5;
        else if (g_ascii_isgraph(*at))
            width += 0.6;
    }
    return width;
}

/* Every byte in octal: gnuplot runs what stands between backticks, even inside quotes. */
static void begin_label(const Canvas *canvas, const char *text, Colour colour)
{
    g_autofree char *printable = words_printable(text);
    g_autoptr(GString) label = g_string_new(printable);
    /* In SVG, gnuplot leaves both "&#x" and ">" as they are, and XML forbids "]]>" in text. */
    if (canvas->picture == PICTURE_SVG) {
        g_string_replace(label, "&#x", "&#x26;#x", 0);
        g_string_replace(label, "]]>", "]]&#x3e;", 0);
    }
    g_string_append(canvas->script, "set label \"");
    for (const char *at = label->str; *at; at++)
        g_string_append_printf(canvas->script, "\\%03o", (unsigned char)*at);
    g_string_append_printf(canvas->script, "\" noenhanced front textcolor rgb '#%06x' ", colour);
}

/* `y` is measured from the top, to the middle of the text. */
static void put_text(const Canvas *canvas, const char *text, Colour colour, double x, double y,
                     const char *style)
{
    begin_label(canvas, text, colour);
    g_string_append_printf(canvas->script, "at screen %.5f,%.5f %s\n", x / WIDTH,
                           1 - y / canvas->height, style);
}

/* These three return the y below what they draw. */

static double put_title(const Canvas *canvas)
{
    enum { TITLE_LETTER = 9, TITLE_LINE = 22, MAX_LETTERS = 250, PADDING = 11 };
    g_autofree char *title = text_shorten(canvas->figure->chart->title, MAX_LETTERS);
    double y = PADDING;
    for (const char *rest = title; *rest;) {
        g_autofree char *line = text_take_line(&rest, (WIDTH - 2 * MARGIN) / TITLE_LETTER);
        if (canvas->script)
            put_text(canvas, line, COLOUR_INK, MARGIN, y + TITLE_LINE / 2.0,
                     "left font 'sans-serif Bold,15'");
        y += TITLE_LINE;
    }
    return y + PADDING;
}

static double put_paragraph(const Canvas *canvas, const char *text, double y)
{
    g_autofree char *printable = words_printable(text ? text : "");
    for (const char *rest = printable; *rest;) {
        g_autofree char *line = text_take_line(&rest, (WIDTH - 2 * MARGIN) / LETTER);
        if (canvas->script)
            put_text(canvas, line, COLOUR_FAINT, MARGIN, y + LINE / 2.0, "left");
        y += LINE;
    }
    return y;
}

static double put_legend(const Canvas *canvas, double y)
{
    const Figure *figure = canvas->figure;
    double x = MARGIN;
    for (const Swatch *swatch = figure->legend; swatch < figure->legend + figure->legend_count;
         swatch++) {
        const double width = SWATCH + 6 + pixel_width(swatch->label);
        if (x + width > WIDTH - MARGIN) {
            x = MARGIN;
            y += LINE;
        }
        if (canvas->script) {
            g_string_append_printf(canvas->script,
                                   "set arrow from screen %.5f,%.5f rto screen %.5f,0 nohead lc "
                                   "rgb '#%06x' lw %g dt %s\n",
                                   x / WIDTH, 1 - (y + LINE / 2.0) / canvas->height,
                                   (double)SWATCH / WIDTH, swatch->colour,
                                   swatch->is_line ? 2.0 : 11.0, plot_dash(swatch->dash));
            put_text(canvas, swatch->label, COLOUR_INK, x + SWATCH + 6, y + LINE / 2.0, "left");
        }
        x += width + 14;
    }
    return figure->legend_count > 0 ? y + LINE : y;
}

static double share_along(const Ruler *ruler, double position)
{
    return (position - ruler->from) / (ruler->to - ruler->from);
}

static bool is_in_view(const Canvas *canvas, const Rule *event)
{
    return event->at >= canvas->figure->across.from && event->at <= canvas->figure->across.to;
}

static char *shorten_to_pixels(const char *text, double room)
{
    char *shown = g_strdup(text);
    for (size_t letters = text_width(text); letters > 4 && pixel_width(shown) > room; letters--) {
        g_free(shown);
        shown = text_shorten(text, letters - 1);
    }
    return shown;
}

static bool repeats_events_above(const Figure *figure, const Scene *scene)
{
    if ((size_t)(scene - figure->scenes) < figure->scenes_abreast)
        return false;
    const Scene *above = scene - figure->scenes_abreast;
    bool is_same = above->event_count == scene->event_count;
    for (size_t i = 0; is_same && i < scene->event_count; i++)
        is_same = above->events[i].at == scene->events[i].at &&
                  g_str_equal(above->events[i].label, scene->events[i].label);
    return is_same;
}

/* With a short stroke that is in line with the event's mark. `y` is the middle of the text. */
static void put_event_label(const Canvas *canvas, const char *label, double x, double y,
                            bool is_after)
{
    g_string_append_printf(
        canvas->script, "set arrow from screen %.5f,%.5f rto screen 0,%.5f nohead lc rgb '#%06x'\n",
        x / WIDTH, 1 - (y + LINE / 2.0) / canvas->height, (LINE - 3) / canvas->height,
        COLOUR_FAINT);
    if (is_after)
        put_text(canvas, label, COLOUR_FAINT, x + EVENT_GAP, y, "left");
    else
        put_text(canvas, label, COLOUR_FAINT, x - EVENT_GAP, y, "right");
}

/* A label begins at its line, or else ends there, and is cut if neither side has room. It takes the
 * lowest lane that is free, and is left out if none is. Returns the height of those in use. */
static double put_event_labels(const Canvas *canvas, const Scene *scene, double left, double top)
{
    if (repeats_events_above(canvas->figure, scene))
        return 0;
    double ends[EVENT_LANES] = {-INFINITY, -INFINITY, -INFINITY};
    int used = 0;
    for (const Rule *event = scene->events; event < scene->events + scene->event_count; event++) {
        if (!is_in_view(canvas, event))
            continue;
        const double at = canvas->scene_width * share_along(&canvas->figure->across, event->at);
        const double after = canvas->scene_width + RIGHT - at;
        g_autofree char *label = shorten_to_pixels(event->label, fmax(canvas->gutter + at, after));
        const double width = pixel_width(label);
        const double from = width <= after ? at : at - width;
        int lane = 0;
        while (lane < EVENT_LANES && from < ends[lane])
            lane++;
        if (lane == EVENT_LANES)
            continue;
        ends[lane] = from + width + LETTER;
        used = MAX(used, lane + 1);
        if (canvas->script)
            put_event_label(canvas, label, left + at, top - LINE * (lane + 0.5), width <= after);
    }
    return used * LINE;
}

static void put_event_lines(const Canvas *canvas, const Scene *scene)
{
    for (const Rule *event = scene->events; event < scene->events + scene->event_count; event++)
        if (is_in_view(canvas, event))
            g_string_append_printf(canvas->script,
                                   "set arrow from %.9g,graph 0 to %.9g,graph 1 nohead front "
                                   "lc rgb '#%06x' dt (3,4)\n",
                                   event->at, event->at, COLOUR_FAINT);
}

/* Labels every so many ticks as have room, given the pixels that the ruler and a label take. */
static size_t tick_stride(const Ruler *ruler, double length, double label)
{
    double closest = length;
    for (size_t i = 1; i < ruler->tick_count; i++)
        closest = fmin(closest, length * (share_along(ruler, ruler->ticks[i].at) -
                                          share_along(ruler, ruler->ticks[i - 1].at)));
    return (size_t)ceil(label / closest);
}

static double widest_tick(const Ruler *ruler)
{
    double widest = 0;
    for (size_t i = 0; i < ruler->tick_count; i++)
        widest = fmax(widest, pixel_width(ruler->ticks[i].label));
    return widest;
}

static void put_grid_line(const Canvas *canvas, const Ruler *ruler, const char *from,
                          const char *to)
{
    if (!ruler->axis.categories)
        g_string_append_printf(canvas->script,
                               "set arrow from graph %s to graph %s nohead back lc rgb '#%06x'\n",
                               from, to, COLOUR_GRID);
}

static void put_across(const Canvas *canvas, double left, double bottom)
{
    const Ruler *ruler = &canvas->figure->across;
    const size_t stride = tick_stride(ruler, canvas->scene_width, widest_tick(ruler) + LETTER);
    for (size_t i = 0; i < ruler->tick_count; i += stride) {
        const double share = share_along(ruler, ruler->ticks[i].at);
        g_autofree char *from = g_strdup_printf("%.5f,0", share);
        g_autofree char *to = g_strdup_printf("%.5f,1", share);
        put_grid_line(canvas, ruler, from, to);
        put_text(canvas, ruler->ticks[i].label, COLOUR_INK, left + share * canvas->scene_width,
                 bottom + 12, "center");
    }
    put_text(canvas, ruler->title, COLOUR_INK, left + canvas->scene_width / 2, bottom + 12 + LINE,
             "center");
    g_string_append_printf(canvas->script, "set xrange [%.12g:%.12g]\n", ruler->from, ruler->to);
}

static void put_upright(const Canvas *canvas, double left, double top)
{
    const Ruler *ruler = &canvas->figure->upright;
    const double height = canvas->figure->scene_height;
    const bool runs_down = ruler->axis.categories;
    const size_t stride = tick_stride(ruler, height, LINE - 3);
    for (size_t i = 0; i < ruler->tick_count; i += stride) {
        const double share = share_along(ruler, ruler->ticks[i].at);
        g_autofree char *from = g_strdup_printf("0,%.5f", share);
        g_autofree char *to = g_strdup_printf("1,%.5f", share);
        put_grid_line(canvas, ruler, from, to);
        put_text(canvas, ruler->ticks[i].label, COLOUR_INK, left - 6,
                 top + height * (runs_down ? share : 1 - share), "right");
    }
    put_text(canvas, ruler->title, COLOUR_INK, left - canvas->gutter + LINE / 2.0, top + height / 2,
             "center rotate by 90");
    g_string_append_printf(canvas->script, "set yrange [%.12g:%.12g]\n",
                           runs_down ? ruler->to : ruler->from,
                           runs_down ? ruler->from : ruler->to);
}

static void put_limits(const Canvas *canvas)
{
    const Figure *figure = canvas->figure;
    for (const Limit *limit = figure->limits; limit < figure->limits + figure->limit_count;
         limit++) {
        if (figure->chart->kind == CHART_BARS)
            g_string_append_printf(canvas->script, "set arrow from %.9g,graph 0 to %.9g,graph 1",
                                   limit->at, limit->at);
        else
            g_string_append_printf(canvas->script,
                                   "set arrow from graph 0,first %.9g to graph 1,first %.9g",
                                   limit->at, limit->at);
        g_string_append_printf(canvas->script, " nohead front lc rgb '#%06x' lw 1.4 dt %s\n",
                               COLOUR_INK, plot_dash(limit->dash));
    }
}

/* Past the bar and its whisker, and past any limit that would run through the text. */
static double place_bar_text(const Canvas *canvas, const Box *box)
{
    const Figure *figure = canvas->figure;
    const double length = (pixel_width(box->value) + LETTER) / canvas->scene_width *
                          (figure->across.to - figure->across.from);
    double at = fmax(fmax(box->left, box->right), box->high);
    for (size_t i = 0; i < figure->limit_count; i++)
        if (figure->limits[i].at > at && figure->limits[i].at < at + length)
            at = figure->limits[i].at;
    return at;
}

static void put_bar_ends(const Canvas *canvas, const Scene *scene)
{
    for (const Box *box = scene->boxes; box < scene->boxes + scene->box_count; box++) {
        if (box->high > box->low)
            g_string_append_printf(
                canvas->script,
                "set arrow from %.9g,%g to %.9g,%g nohead front lw 1.4 lc rgb '#%06x'\n", box->low,
                box->middle, box->high, box->middle, COLOUR_INK);
        begin_label(canvas, box->value, COLOUR_INK);
        g_string_append_printf(canvas->script, "at %.9g,%g left offset 0.7,0 boxed\n",
                               place_bar_text(canvas, box), box->middle);
    }
}

/* In place of axes: equal scales both ways, and each ring's name at its top. */
static void put_ring_frame(const Canvas *canvas)
{
    const Figure *figure = canvas->figure;
    const double reach = canvas->scene_width / figure->scene_height;
    g_string_append_printf(canvas->script, "unset border; set xrange [%g:%g]; set yrange [-1:1]\n",
                           -reach, reach);
    const Ruler *rows = &figure->upright;
    for (const Tick *row = rows->ticks; row < rows->ticks + rows->tick_count; row++) {
        if (!*row->label)
            continue;
        begin_label(canvas, row->label, COLOUR_INK);
        g_string_append_printf(canvas->script, "at 0,%g center boxed\n",
                               plot_ring_radius(figure, row->at));
    }
}

static void put_scene(const Canvas *canvas, const Scene *scene, double left, double top)
{
    const double bottom = top + canvas->figure->scene_height;
    g_string_append_printf(canvas->script,
                           "set lmargin at screen %.5f; set rmargin at screen %.5f\n"
                           "set tmargin at screen %.5f; set bmargin at screen %.5f\n",
                           left / WIDTH, (left + canvas->scene_width) / WIDTH,
                           1 - top / canvas->height, 1 - bottom / canvas->height);
    if (scene->title) {
        const double room = canvas->gutter + canvas->scene_width;
        g_autofree char *title = shorten_to_pixels(scene->title, room / BOLD_WIDENING);
        put_text(canvas, title, COLOUR_INK, left - canvas->gutter,
                 top - canvas->headroom + LINE / 2.0, "left font 'sans-serif Bold,12'");
    }
    if (canvas->figure->is_round) {
        put_ring_frame(canvas);
    } else {
        put_across(canvas, left, bottom);
        put_upright(canvas, left, top);
    }
    put_event_lines(canvas, scene);
    put_event_labels(canvas, scene, left, top);
    put_limits(canvas);
    if (canvas->figure->chart->kind == CHART_BARS)
        put_bar_ends(canvas, scene);
    plot_append(canvas->script, canvas->figure, scene);
    g_string_append(canvas->script, "unset label; unset arrow\n");
}

static void begin_picture(const Canvas *canvas)
{
    /* Cairo takes the font's size in points, and SVG in pixels. */
    static const char *const terminals[] = {"svg dynamic name '" SVG_NAME "'",
                                            "pngcairo fontscale 0.75 dashlength 2"};
    g_string_append_printf(
        canvas->script,
        "reset session\nset encoding utf8\n"
        "set terminal %s size %d,%.0f noenhanced butt font 'sans-serif,12' background 'white'\n"
        "set output '%s.%s'\n"
        "unset key; unset tics; unset colorbox; set samples 2; set clip two\n"
        "set border 3 lc rgb '#%06x'\n"
        "set style textbox opaque noborder margins 0.3,0.3\nset multiplot\n",
        terminals[canvas->picture], WIDTH, canvas->height, canvas->figure->chart->name,
        PICTURE_ENDINGS[canvas->picture], COLOUR_FAINT);
}

/* The figure as a picture shows it: zoomed in on its focus, and tall enough for its axis's title.
 */
static Figure frame_figure(Arena *arena, const Figure *figure)
{
    enum { TALLEST_TITLE = 300 };
    Figure shown = *figure;
    if (figure->focus.min < figure->focus.max)
        shown.across = ruler_zoom(arena, &figure->across, figure->focus);
    shown.upright.title =
        arena_adopt(arena, shorten_to_pixels(figure->upright.title, TALLEST_TITLE));
    shown.scene_height = fmax(figure->scene_height, pixel_width(shown.upright.title) - LINE);
    return shown;
}

/* Draws the scenes in rows from `y` down, and returns the y below them. */
static double put_scenes(Canvas canvas, double y)
{
    enum { FOOT = 2 * LINE + 16 };
    const Figure *figure = canvas.figure;
    const double pitch = canvas.gutter + canvas.scene_width + RIGHT;
    for (size_t first = 0; first < figure->scene_count; first += figure->scenes_abreast) {
        const Scene *row = &figure->scenes[first];
        const size_t count = MIN(figure->scenes_abreast, figure->scene_count - first);
        Canvas measuring = canvas;
        measuring.script = NULL;
        canvas.headroom = 0;
        for (size_t i = 0; i < count; i++)
            canvas.headroom =
                fmax(canvas.headroom,
                     (row[i].title ? LINE + 6 : 0) + put_event_labels(&measuring, &row[i], 0, 0));
        y += canvas.headroom;
        for (size_t i = 0; canvas.script && i < count; i++)
            put_scene(&canvas, &row[i], MARGIN + pitch * (double)i + canvas.gutter, y);
        y += figure->scene_height + (figure->is_round ? LINE : FOOT);
    }
    return y;
}

void gnuplot_append(GString *script, const Figure *figure, Picture picture)
{
    g_autoptr(Arena) arena = arena_create();
    const Figure shown = frame_figure(arena, figure);
    Canvas canvas = {.figure = &shown, .picture = picture};
    if (!shown.is_round)
        canvas.gutter = widest_tick(&shown.upright) + 12 + (*shown.upright.title ? LINE + 6 : 0);
    canvas.scene_width =
        (WIDTH - 2.0 * MARGIN) / (double)shown.scenes_abreast - canvas.gutter - RIGHT;
    const double first =
        put_legend(&canvas, put_title(&canvas)) + (shown.legend_count > 0 ? 12 : 0);
    const double end = put_scenes(canvas, first);
    canvas.height = ceil(put_paragraph(&canvas, shown.chart->caption, end) + 8);

    canvas.script = script;
    begin_picture(&canvas);
    put_legend(&canvas, put_title(&canvas));
    put_paragraph(&canvas, shown.chart->caption, end);
    put_scenes(canvas, first);
    g_string_append(script, "unset multiplot\nunset output\n");
}
