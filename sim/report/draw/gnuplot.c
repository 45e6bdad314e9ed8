#include "report/draw/gnuplot.h"

#include "base/words.h"
#include "report/draw/plot.h"
#include "report/format/text.h"

#include <math.h>
#include <string.h>

const char *const IMAGE_EXTENSIONS[IMAGE_FORMAT_COUNT] = {"svg", "png"};

/* In pixels. LETTER is the width of a typical letter, and RIGHT the room beside a panel. */
enum { WIDTH = 960, MARGIN = 16, RIGHT = 22, LINE = 17, LETTER = 7, LEGEND_KEY_WIDTH = 26 };
enum { EVENT_ROWS = 4, EVENT_GAP = 4 };

static const double BOLD_WIDENING = 1.1;

typedef struct Canvas {
    GString *script; /* NULL while text is only measured */
    const Figure *figure;
    ImageFormat image_format;
    double height;
    double gutter;   /* left of a panel, for its axis */
    double headroom; /* above a panel, for its title and events */
    double panel_width;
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
    if (canvas->image_format == IMAGE_SVG) {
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
    for (const LegendEntry *entry = figure->legend; entry < figure->legend + figure->legend_count;
         entry++) {
        const double width = LEGEND_KEY_WIDTH + 6 + pixel_width(entry->label);
        if (x + width > WIDTH - MARGIN) {
            x = MARGIN;
            y += LINE;
        }
        if (canvas->script) {
            g_string_append_printf(canvas->script,
                                   "set arrow from screen %.5f,%.5f rto screen %.5f,0 nohead lc "
                                   "rgb '#%06x' lw %g dt %s\n",
                                   x / WIDTH, 1 - (y + LINE / 2.0) / canvas->height,
                                   (double)LEGEND_KEY_WIDTH / WIDTH, entry->colour,
                                   entry->is_line ? 2.0 : 11.0, plot_dash(entry->dash));
            put_text(canvas, entry->label, COLOUR_INK, x + LEGEND_KEY_WIDTH + 6, y + LINE / 2.0,
                     "left");
        }
        x += width + 14;
    }
    return figure->legend_count > 0 ? y + LINE : y;
}

static double share_along(const Axis *axis, double position)
{
    return (position - axis->from) / (axis->to - axis->from);
}

static bool is_in_view(const Canvas *canvas, const ReferenceLine *event)
{
    return event->at >= canvas->figure->x.from && event->at <= canvas->figure->x.to;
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

static bool repeats_events_above(const Figure *figure, const Panel *panel)
{
    if ((size_t)(panel - figure->panels) < figure->panels_per_row)
        return false;
    const Panel *above = panel - figure->panels_per_row;
    bool is_same = above->event_count == panel->event_count;
    for (size_t i = 0; is_same && i < panel->event_count; i++)
        is_same = above->events[i].at == panel->events[i].at &&
                  g_str_equal(above->events[i].label, panel->events[i].label);
    return is_same;
}

/* With a short tick that continues the event's line. `y` is the middle of the text. */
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

/* Places the labels in rows by greedy first fit, and returns the height of the rows in use. A label
 * begins at its line, or else ends there, and is shortened if neither side has room. It takes the
 * lowest row that is free, and is left out if none is.
 *
 * drawEvents in plots/templates/drawing.js does the same for the page. It cannot use this result,
 * which depends on the panel's width, the zoom and the font, all known only in the browser. */
static double put_event_labels(const Canvas *canvas, const Panel *panel, double left, double top)
{
    if (repeats_events_above(canvas->figure, panel))
        return 0;
    double ends[EVENT_ROWS];
    for (int row = 0; row < EVENT_ROWS; row++)
        ends[row] = -INFINITY;
    int used = 0;
    for (const ReferenceLine *event = panel->events; event < panel->events + panel->event_count;
         event++) {
        if (!is_in_view(canvas, event))
            continue;
        const double at = canvas->panel_width * share_along(&canvas->figure->x, event->at);
        const double after = canvas->panel_width + RIGHT - at;
        g_autofree char *label = shorten_to_pixels(event->label, fmax(canvas->gutter + at, after));
        const double width = pixel_width(label);
        const double from = width <= after ? at : at - width;
        int row = 0;
        while (row < EVENT_ROWS && from < ends[row])
            row++;
        if (row == EVENT_ROWS)
            continue;
        ends[row] = from + width + LETTER;
        used = MAX(used, row + 1);
        if (canvas->script)
            put_event_label(canvas, label, left + at, top - LINE * (row + 0.5), width <= after);
    }
    return used * LINE;
}

static void put_event_lines(const Canvas *canvas, const Panel *panel)
{
    for (const ReferenceLine *event = panel->events; event < panel->events + panel->event_count;
         event++)
        if (is_in_view(canvas, event))
            g_string_append_printf(canvas->script,
                                   "set arrow from %.9g,graph 0 to %.9g,graph 1 nohead front "
                                   "lc rgb '#%06x' dt (3,4)\n",
                                   event->at, event->at, COLOUR_FAINT);
}

/* Returns n such that labels on every nth tick do not overlap. `length` and `label` are the pixels
 * that the axis and one label take. */
static size_t tick_stride(const Axis *axis, double length, double label)
{
    double closest = length;
    for (size_t i = 1; i < axis->tick_count; i++)
        closest = fmin(closest, length * (share_along(axis, axis->ticks[i].at) -
                                          share_along(axis, axis->ticks[i - 1].at)));
    return (size_t)ceil(label / closest);
}

static double widest_tick(const Axis *axis)
{
    double widest = 0;
    for (size_t i = 0; i < axis->tick_count; i++)
        widest = fmax(widest, pixel_width(axis->ticks[i].label));
    return widest;
}

static void put_grid_line(const Canvas *canvas, const Axis *axis, const char *from, const char *to)
{
    if (!axis->spec.categories)
        g_string_append_printf(canvas->script,
                               "set arrow from graph %s to graph %s nohead back lc rgb '#%06x'\n",
                               from, to, COLOUR_GRID);
}

static void put_x_axis(const Canvas *canvas, double left, double bottom)
{
    const Axis *axis = &canvas->figure->x;
    const size_t stride = tick_stride(axis, canvas->panel_width, widest_tick(axis) + LETTER);
    for (size_t i = 0; i < axis->tick_count; i += stride) {
        const double share = share_along(axis, axis->ticks[i].at);
        g_autofree char *from = g_strdup_printf("%.5f,0", share);
        g_autofree char *to = g_strdup_printf("%.5f,1", share);
        put_grid_line(canvas, axis, from, to);
        put_text(canvas, axis->ticks[i].label, COLOUR_INK, left + share * canvas->panel_width,
                 bottom + 12, "center");
    }
    put_text(canvas, axis->title, COLOUR_INK, left + canvas->panel_width / 2, bottom + 12 + LINE,
             "center");
    g_string_append_printf(canvas->script, "set xrange [%.12g:%.12g]\n", axis->from, axis->to);
}

static void put_y_axis(const Canvas *canvas, double left, double top)
{
    const Axis *axis = &canvas->figure->y;
    const double height = canvas->figure->panel_height;
    const bool runs_down = axis->spec.categories;
    const size_t stride = tick_stride(axis, height, LINE - 3);
    for (size_t i = 0; i < axis->tick_count; i += stride) {
        const double share = share_along(axis, axis->ticks[i].at);
        g_autofree char *from = g_strdup_printf("0,%.5f", share);
        g_autofree char *to = g_strdup_printf("1,%.5f", share);
        put_grid_line(canvas, axis, from, to);
        put_text(canvas, axis->ticks[i].label, COLOUR_INK, left - 6,
                 top + height * (runs_down ? share : 1 - share), "right");
    }
    put_text(canvas, axis->title, COLOUR_INK, left - canvas->gutter + LINE / 2.0, top + height / 2,
             "center rotate by 90");
    g_string_append_printf(canvas->script, "set yrange [%.12g:%.12g]\n",
                           runs_down ? axis->to : axis->from, runs_down ? axis->from : axis->to);
}

static void put_limits(const Canvas *canvas)
{
    const Figure *figure = canvas->figure;
    for (const GateLine *limit = figure->limits; limit < figure->limits + figure->limit_count;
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
    const double length =
        (pixel_width(box->value) + LETTER) / canvas->panel_width * (figure->x.to - figure->x.from);
    double at = fmax(fmax(box->left, box->right), box->high);
    for (size_t i = 0; i < figure->limit_count; i++)
        if (figure->limits[i].at > at && figure->limits[i].at < at + length)
            at = figure->limits[i].at;
    return at;
}

static void put_bar_ends(const Canvas *canvas, const Panel *panel)
{
    for (const Box *box = panel->boxes; box < panel->boxes + panel->box_count; box++) {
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
    const double reach = canvas->panel_width / figure->panel_height;
    g_string_append_printf(canvas->script, "unset border; set xrange [%g:%g]; set yrange [-1:1]\n",
                           -reach, reach);
    const Axis *rows = &figure->y;
    for (const Tick *row = rows->ticks; row < rows->ticks + rows->tick_count; row++) {
        if (!*row->label)
            continue;
        begin_label(canvas, row->label, COLOUR_INK);
        g_string_append_printf(canvas->script, "at 0,%g center boxed\n",
                               plot_ring_radius(figure, row->at));
    }
}

static void put_panel(const Canvas *canvas, const Panel *panel, double left, double top)
{
    const double bottom = top + canvas->figure->panel_height;
    g_string_append_printf(canvas->script,
                           "set lmargin at screen %.5f; set rmargin at screen %.5f\n"
                           "set tmargin at screen %.5f; set bmargin at screen %.5f\n",
                           left / WIDTH, (left + canvas->panel_width) / WIDTH,
                           1 - top / canvas->height, 1 - bottom / canvas->height);
    if (panel->title) {
        const double room = canvas->gutter + canvas->panel_width;
        g_autofree char *title = shorten_to_pixels(panel->title, room / BOLD_WIDENING);
        put_text(canvas, title, COLOUR_INK, left - canvas->gutter,
                 top - canvas->headroom + LINE / 2.0, "left font 'sans-serif Bold,12'");
    }
    if (canvas->figure->is_round) {
        put_ring_frame(canvas);
    } else {
        put_x_axis(canvas, left, bottom);
        put_y_axis(canvas, left, top);
    }
    put_event_lines(canvas, panel);
    put_event_labels(canvas, panel, left, top);
    put_limits(canvas);
    if (canvas->figure->chart->kind == CHART_BARS)
        put_bar_ends(canvas, panel);
    plot_append(canvas->script, canvas->figure, panel);
    g_string_append(canvas->script, "unset label; unset arrow\n");
}

static void begin_image(const Canvas *canvas)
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
        terminals[canvas->image_format], WIDTH, canvas->height, canvas->figure->chart->name,
        IMAGE_EXTENSIONS[canvas->image_format], COLOUR_FAINT);
}

/* The figure as a picture shows it: zoomed in on its focus, and tall enough for its axis's title.
 */
static Figure frame_figure(Arena *arena, const Figure *figure)
{
    enum { TALLEST_TITLE = 300 };
    Figure shown = *figure;
    if (figure->focus.min < figure->focus.max)
        shown.x = axis_zoom(arena, &figure->x, figure->focus);
    shown.y.title = arena_adopt(arena, shorten_to_pixels(figure->y.title, TALLEST_TITLE));
    shown.panel_height = fmax(figure->panel_height, pixel_width(shown.y.title) - LINE);
    return shown;
}

/* Draws the panels in rows from `y` down, and returns the y below them. */
static double put_panels(Canvas canvas, double y)
{
    enum { FOOT = 2 * LINE + 16 };
    const Figure *figure = canvas.figure;
    const double pitch = canvas.gutter + canvas.panel_width + RIGHT;
    for (size_t first = 0; first < figure->panel_count; first += figure->panels_per_row) {
        const Panel *row = &figure->panels[first];
        const size_t count = MIN(figure->panels_per_row, figure->panel_count - first);
        Canvas measuring = canvas;
        measuring.script = NULL;
        canvas.headroom = 0;
        for (size_t i = 0; i < count; i++)
            canvas.headroom =
                fmax(canvas.headroom,
                     (row[i].title ? LINE + 6 : 0) + put_event_labels(&measuring, &row[i], 0, 0));
        y += canvas.headroom;
        for (size_t i = 0; canvas.script && i < count; i++)
            put_panel(&canvas, &row[i], MARGIN + pitch * (double)i + canvas.gutter, y);
        y += figure->panel_height + (figure->is_round ? LINE : FOOT);
    }
    return y;
}

void gnuplot_append(GString *script, const Figure *figure, ImageFormat image_format)
{
    g_autoptr(Arena) arena = arena_create();
    const Figure shown = frame_figure(arena, figure);
    Canvas canvas = {.figure = &shown, .image_format = image_format};
    if (!shown.is_round)
        canvas.gutter = widest_tick(&shown.y) + 12 + (*shown.y.title ? LINE + 6 : 0);
    canvas.panel_width =
        (WIDTH - 2.0 * MARGIN) / (double)shown.panels_per_row - canvas.gutter - RIGHT;
    const double first =
        put_legend(&canvas, put_title(&canvas)) + (shown.legend_count > 0 ? 12 : 0);
    const double end = put_panels(canvas, first);
    canvas.height = ceil(put_paragraph(&canvas, shown.chart->caption, end) + 8);

    canvas.script = script;
    begin_image(&canvas);
    put_legend(&canvas, put_title(&canvas));
    put_paragraph(&canvas, shown.chart->caption, end);
    put_panels(canvas, first);
    g_string_append(script, "unset multiplot\nunset output\n");
}
