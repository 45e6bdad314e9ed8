#include "report/draw/plot.h"

#include <math.h>

const char *plot_dash(Dash dash)
{
    static const char *const types[] = {"solid", "(7,5)", "(2,4)", "(9,4,2,4)"};
    return types[dash];
}

/* An area of no height would still show, by its edge. */
static bool is_drawn(const PlotSeries *series, const DataPoint *point)
{
    return !isnan(point->y) && (!series->is_area || point->high > point->low);
}

/* The end of the unbroken stretch that begins at `first`. */
static const DataPoint *stretch_end(const PlotSeries *series, const DataPoint *first)
{
    while (first < series->points + series->count && is_drawn(series, first))
        first++;
    return first;
}

static void append_line(GString *script, const DataPoint *first, const DataPoint *end)
{
    for (const DataPoint *point = first; point < end; point++)
        g_string_append_printf(script, "%.9g %.5g\n", point->x, point->y);
}

/* One outline, which Cairo fills many times faster than gnuplot's own polygon for each step. */
static void append_band(GString *script, const DataPoint *first, const DataPoint *end)
{
    for (const DataPoint *point = first; point < end; point++)
        g_string_append_printf(script, "%.9g %.5g\n", point->x, point->high);
    for (const DataPoint *point = end; point > first; point--)
        g_string_append_printf(script, "%.9g %.5g\n", point[-1].x, point[-1].low);
}

static void define_data(GString *script, const char *name, size_t index, const PlotSeries *series,
                        void (*append)(GString *script, const DataPoint *first,
                                       const DataPoint *end))
{
    g_string_append_printf(script, "$%s%zu << END\n", name, index);
    for (size_t i = 0; i < series->count; i++) {
        const DataPoint *first = &series->points[i];
        const DataPoint *end = stretch_end(series, first);
        append(script, first, end);
        if (end > first)
            g_string_append_c(script, '\n');
        i += (size_t)(end - first);
    }
    g_string_append(script, "END\n");
}

/* A band's edge is drawn too, as a spike in it may be narrower than a pixel. */
static void plot_band(GString *command, const PlotSeries *series, size_t index)
{
    g_string_append_printf(
        command,
        ", $band%zu with filledcurves closed lc rgb '#%06x' fs transparent solid %g noborder"
        ", $band%zu with lines lw 0.9 lc rgb '#%02x%06x'",
        index, series->band_colour, series->is_area ? 1 : 0.2, index, series->is_area ? 0 : 0xb8,
        series->band_colour);
}

static void plot_line(GString *command, const PlotSeries *series, size_t index)
{
    g_string_append_printf(command, ", $line%zu with lines lw %g lc rgb '#%06x'", index,
                           series->width, series->colour);
}

/* A lower bound is a triangle that points up, and any other point a disc. */
static void append_points(GString *script, const DataPoint *first, const DataPoint *end)
{
    enum { DISC = 7, TRIANGLE = 9 };
    for (const DataPoint *point = first; point < end; point++)
        g_string_append_printf(script, "%.9g %.5g %.5g %.5g %d\n", point->x, point->y, point->low,
                               point->high - point->low, point->is_lower_bound ? TRIANGLE : DISC);
}

static void plot_points(GString *command, const PlotSeries *series, size_t index)
{
    g_string_append_printf(command,
                           ", $points%zu using 1:3:(0):4 with vectors nohead lw 1.4 lc rgb '#%06x'"
                           ", $points%zu using 1:2:5 with points pt variable lc rgb '#%06x'",
                           index, series->colour, index, series->colour);
}

static void plot_series_list(GString *script, const Panel *panel)
{
    g_autoptr(GString) bands = g_string_new(NULL);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (size_t i = 0; i < panel->series_count; i++) {
        const PlotSeries *series = &panel->series_list[i];
        if (series->has_band) {
            define_data(script, "band", i, series, append_band);
            plot_band(bands, series, i);
        }
        if (series->is_points) {
            define_data(script, "points", i, series, append_points);
            plot_points(lines, series, i);
        }
        if (series->width > 0) {
            define_data(script, "line", i, series, append_line);
            plot_line(lines, series, i);
        }
    }
    g_string_append_printf(script, "plot NaN%s%s\n", bands->str, lines->str);
}

static void plot_boxes(GString *script, const Panel *panel)
{
    g_string_append(
        script, "plot '-' using 1:3:1:2:3:4:5 with boxxyerror fs solid lw 0.6 lc rgb variable\n");
    for (const Box *box = panel->boxes; box < panel->boxes + panel->box_count; box++)
        g_string_append_printf(script, "%.9g %.9g %g %g %u\n", box->left, box->right,
                               box->middle - box->thickness / 2, box->middle + box->thickness / 2,
                               box->colour);
    g_string_append(script, "e\n");
}

double plot_ring_radius(const Figure *figure, double row)
{
    static const double HOLE = 0.42;
    return HOLE + (1 - HOLE) * (row + 0.5) / (double)figure->y.tick_count;
}

/* Straight pieces of at most a degree, from one fraction of a turn to another. */
static void append_arc(GString *script, double radius, double from, double to)
{
    const int pieces = 1 + (int)(360 * fabs(to - from));
    for (int i = 0; i <= pieces; i++) {
        const double angle = 2 * G_PI * (from + (to - from) * i / pieces);
        g_string_append_printf(script, "%.4f %.4f\n", radius * sin(angle), radius * cos(angle));
    }
}

/* An outline takes the colour of its data set, so there is one set for each entry of the legend. */
static void plot_arcs(GString *script, const Figure *figure, const Panel *panel)
{
    g_autoptr(GString) command = g_string_new("plot NaN");
    for (size_t i = 0; i < figure->legend_count; i++) {
        const Colour colour = figure->legend[i].colour;
        g_autoptr(GString) outlines = g_string_new(NULL);
        for (const Box *box = panel->boxes; box < panel->boxes + panel->box_count; box++) {
            if (box->colour != colour)
                continue;
            const double half = box->thickness / 2;
            append_arc(outlines, plot_ring_radius(figure, box->middle + half), box->left,
                       box->right);
            append_arc(outlines, plot_ring_radius(figure, box->middle - half), box->right,
                       box->left);
            g_string_append_c(outlines, '\n');
        }
        if (outlines->len == 0)
            continue;
        g_string_append_printf(script, "$arcs%zu << END\n%sEND\n", i, outlines->str);
        g_string_append_printf(
            command, ", $arcs%zu with filledcurves closed lc rgb '#%06x' fs solid noborder", i,
            colour);
    }
    g_string_append_printf(script, "%s\n", command->str);
}

void plot_append(GString *script, const Figure *figure, const Panel *panel)
{
    if (figure->is_round)
        plot_arcs(script, figure, panel);
    else if (panel->box_count > 0)
        plot_boxes(script, panel);
    else
        plot_series_list(script, panel);
}
