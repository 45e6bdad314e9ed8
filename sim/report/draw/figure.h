/* A chart reduced to lines and boxes on two rulers, which is all that gnuplot and the page draw. */
#pragma once

#include "report/draw/palette.h"
#include "report/draw/ruler.h"

typedef struct Stroke {
    const char *label;
    const Column *column;
    Colour colour;
    Dash dash;
    double width; /* of its line; 0 for none */
    bool has_markers;
    bool is_points; /* its dots are not joined, and `low` to `high` is a whisker at each */
    bool has_band;
    bool is_area; /* its band is solid */
    Colour band_colour;
    const Dot *dots;
    size_t count;
} Stroke;

/* A bar or a tile. */
typedef struct Box {
    double left;
    double right;
    double middle; /* down the ruler */
    double thickness;
    Colour colour;
    const Column *column;
    const char *value; /* as text */
    double low;        /* of a whisker, or NaN */
    double high;
} Box;

typedef struct Scene {
    const Column *column; /* if it shows one variant */
    const char *title;    /* may be NULL */
    const Stroke *strokes;
    size_t stroke_count;
    const Box *boxes;
    size_t box_count;
    const Rule *events;
    size_t event_count;
} Scene;

/* An entry of the legend. */
typedef struct Swatch {
    const char *label;
    const Column *column;
    Colour colour;
    Dash dash;
    bool is_line;
} Swatch;

typedef struct Limit {
    double at;
    Dash dash;
} Limit;

typedef struct Figure {
    const Chart *chart;
    Ruler across;
    Ruler upright; /* categories run from the top down */
    const Scene *scenes;
    size_t scene_count;
    size_t scenes_abreast;
    double scene_height; /* in pixels, without its axes */
    const Limit *limits; /* upright ones for bars, and otherwise level */
    size_t limit_count;
    const Swatch *legend;
    size_t legend_count;
    /* The positions along `across` that are in view at first. EXTENT_EMPTY shows all of it. */
    Extent focus;
    /* Boxes are arcs: `left` and `right` are fractions of a turn, clockwise from the top, and row 0
     * is the innermost ring. */
    bool is_round;
} Figure;

const Figure *figure_make(Arena *arena, const Chart *chart);
