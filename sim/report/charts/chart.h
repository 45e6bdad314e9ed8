/* A chart is described once, in base units, and drawn both by gnuplot and in the page.
 *
 * To add one, define a `const ChartMaker` in a new file in this folder. It looks at what the
 * comparison contains, and adds the charts that have something to show; load.c is an example. A
 * chart or panel that is left without data is dropped. Long traces are thinned, keeping their
 * spikes. Text is copied nowhere, so it must live in the comparison's arena. */
#pragma once

#include "report/comparison.h"

typedef enum ChartKind {
    CHART_LINES, /* with a band from `low` to `high` */
    CHART_AREAS, /* stacked; the traces of a panel have the same x values */
    CHART_BARS,  /* `x` has categories; drawn sideways, with a whisker from `low` to `high` */
    CHART_TILES, /* a heat map or a timeline: `y` has categories, and `z` gives the colour */
    CHART_RINGS, /* tiles bent into concentric rings; `x` runs from 0 to 1, clockwise from the top
                  */
} ChartKind;

typedef struct Axis {
    const char *title; /* without the unit, which is added */
    Unit unit;
    bool is_log;                   /* what is not above zero is left out */
    bool is_percentile;            /* values are quantiles, spaced by their nines */
    const char *const *categories; /* the names of the values 0, 1, 2...; ended by NULL */
} Axis;

#define AXIS_TIME ((Axis){.title = "Time", .unit = UNIT_SECONDS})

static inline size_t axis_category_count(const Axis *axis)
{
    return axis->categories ? g_strv_length((char **)axis->categories) : 0;
}

typedef struct Dot {
    double x;
    double y;   /* NaN breaks a line */
    double low; /* NaN for no band or whisker */
    double high;
    bool is_lower_bound; /* the true `y` may be higher, so it is shown with ≥ */
} Dot;

typedef struct Trace {
    const char *label;
    const Column *column; /* whose toggle hides it, or NULL */
    size_t colour;        /* a variant's is its column's index */
    bool is_dashed;       /* for theory, or a second measure of one variant */
    bool has_markers;     /* for a few separate measurements, as of a sweep */
    bool is_backdrop;     /* a grey band with no line */
    GArray *dots;
} Trace;

typedef struct Tile {
    double from; /* along x; a category i reaches from i - 0.5 to i + 0.5 */
    double to;
    size_t row;
    double z;
} Tile;

/* A line across a panel. */
typedef struct Rule {
    double at;
    const char *label;
    uint64_t columns; /* a bit for the index of each variant that has it; 0 if it always shows */
} Rule;

/* The panels of a chart share its axes. */
typedef struct Panel {
    const Column *column; /* if it shows one variant, whose name is then its title */
    GPtrArray *traces;
    GArray *tiles;
    GArray *events; /* Rules at an x */
} Panel;

typedef struct Chart {
    const char *name; /* of its files, such as "load-db"; made safe and unique */
    const char *title;
    const char *caption; /* how to read it; optional */
    ChartKind kind;
    Axis x;
    Axis y;
    Axis z;

    GPtrArray *panels;
    GArray *limits; /* Rules at a y */
} Chart;

typedef struct Gallery {
    const Comparison *comparison;
    Arena *arena;
    GPtrArray *charts;
    bool is_closed;  /* set by a maker whose charts stand in for those of all later ones */
    size_t left_out; /* charts past the most that a report has */
} Gallery;

typedef struct ChartMaker {
    int order; /* in the report: load is 10, latency 20, outcomes 30, nodes 40 and placement 50 */
    void (*add)(Gallery *gallery, const Comparison *comparison);
} ChartMaker;

extern const ChartMaker *const CHART_MAKERS[]; /* ended by NULL */

/* `description` gives the members above `panels`. */
Chart *gallery_add(Gallery *gallery, Chart description);
/* For the gallery's array. */
void chart_destroy(gpointer data);

/* `column` is NULL for a panel that overlays variants. */
Panel *chart_add_panel(Chart *chart, const Column *column);
void chart_add_limit(Chart *chart, double y, const char *label);
/* A limit for each gate on the metric, in any phase. */
void chart_add_gates(Chart *chart, const Comparison *comparison, const char *metric);

/* A sentence for the caption of a chart whose traces are estimates. */
const char *chart_describe_intervals(const Chart *chart);

Trace *panel_add_trace(Panel *panel, const char *label, size_t colour);
/* With the variant's name, colour and toggle. */
Trace *panel_add_variant(Panel *panel, const Column *column);
void panel_add_tile(Panel *panel, Tile tile);
void panel_add_event(Panel *panel, double x, const char *label);
/* Marks the variant's events, for a panel over time. */
void panel_add_events(Panel *panel, const Column *column);

void trace_add(Trace *trace, double x, double y);
void trace_add_estimate(Trace *trace, double x, Estimate estimate);
/* A series or curve of `column`: the mean, banded by the extremes. `series` may be NULL. */
void trace_add_series(Trace *trace, const Column *column, const SeriesRecord *series);

/* Two charts that need only a metric's name. Each has the metric's unit, and draws its gates. */

/* The series of every variant that has it, overlaid, with events marked. */
Chart *gallery_add_series(Gallery *gallery, const char *metric, const char *title,
                          const char *y_title);
/* A bar for each variant and metric. The metrics, ended by NULL, have one unit. */
Chart *gallery_add_bars(Gallery *gallery, const char *const *metrics, const char *title,
                        const char *y_title);

/* The columns' labels, as an axis's categories. */
const char *const *gallery_variant_names(const Gallery *gallery);
