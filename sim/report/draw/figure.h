/* A figure is a chart reduced to lines and boxes on two linear axes, which is all that gnuplot and
 * the page draw. `x` is always the horizontal axis, so a bar chart's two axes are swapped here. */
#pragma once

#include "report/draw/axis.h"
#include "report/draw/palette.h"

typedef struct PlotSeries {
    const char *label;
    const Column *column;
    Colour colour;
    Dash dash;
    double width; /* of its line; 0 for none */
    bool has_markers;
    bool is_points; /* its points are not joined, and `low` to `high` is a whisker at each */
    bool has_band;
    bool is_area; /* its band is solid */
    Colour band_colour;
    const DataPoint *points;
    size_t count;
} PlotSeries;

/* A bar or a tile. */
typedef struct Box {
    double left;
    double right;
    double middle; /* on the y axis */
    double thickness;
    Colour colour;
    const Column *column;
    const char *value; /* as text */
    double low;        /* of a whisker, or NaN */
    double high;
} Box;

typedef struct Panel {
    const Column *column; /* if it shows one variant */
    const char *title;    /* may be NULL */
    const PlotSeries *series_list;
    size_t series_count;
    const Box *boxes;
    size_t box_count;
    const ReferenceLine *events;
    size_t event_count;
} Panel;

/* An entry of the legend. */
typedef struct LegendEntry {
    const char *label;
    const Column *column;
    Colour colour;
    Dash dash;
    bool is_line;
} LegendEntry;

typedef struct GateLine {
    double at;
    Dash dash;
} GateLine;

typedef struct Figure {
    const Chart *chart;
    Axis x;
    Axis y; /* categories run from the top down */
    const Panel *panels;
    size_t panel_count;
    size_t panels_per_row;
    double panel_height;    /* in pixels, without its axes */
    const GateLine *limits; /* vertical for bars, and otherwise horizontal */
    size_t limit_count;
    const LegendEntry *legend;
    size_t legend_count;
    /* The positions along `x` that are in view at first. EXTENT_EMPTY shows all of it. */
    Extent focus;
    /* Boxes are arcs: `left` and `right` are fractions of a turn, clockwise from the top, and row 0
     * is the innermost ring. */
    bool is_round;
} Figure;

const Figure *figure_make(Arena *arena, const Chart *chart);
