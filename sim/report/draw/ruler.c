#include "report/draw/ruler.h"

#include "report/text.h"

#include <math.h>

enum { WANTED_STEPS = 6, LONGEST_CATEGORY = 36 };

typedef struct DisplayUnit {
    Unit unit;
    double from; /* the least top value that uses it */
    double size;
    const char *name;
    const char *suffix;
} DisplayUnit;

static const DisplayUnit DISPLAY_UNITS[] = {
    {UNIT_SECONDS, 3 * 86400, 86400, "days", " d"},
    {UNIT_SECONDS, 3 * 3600, 3600, "hours", " h"},
    {UNIT_SECONDS, 900, 60, "minutes", " min"},
    {UNIT_SECONDS, 2, 1, "s", " s"},
    {UNIT_SECONDS, 1e-3, 1e-3, "ms", " ms"},
    {UNIT_SECONDS, 1e-9, 1e-6, "µs", " µs"},
    {UNIT_SECONDS, 0, 1, "s", " s"},
    {UNIT_RATE, 0, 1, "per second", "/s"},
    {UNIT_SHARE, 0, 0.01, "%", "%"},
    {UNIT_YES_NO, 0, 0.01, "% of replications", "%"},
    {UNIT_FACTOR, 0, 1, "×", "×"},
    {UNIT_BYTES, 0x1p31, 0x1p30, "GiB", " GiB"},
    {UNIT_BYTES, 0x1p21, 0x1p20, "MiB", " MiB"},
    {UNIT_BYTES, 0x1p11, 0x1p10, "KiB", " KiB"},
    {UNIT_BYTES, 0, 1, "bytes", " B"},
};

static DisplayUnit choose_unit(const Axis *axis, double top)
{
    for (size_t i = 0; i < G_N_ELEMENTS(DISPLAY_UNITS); i++)
        if (DISPLAY_UNITS[i].unit == axis->unit && top >= DISPLAY_UNITS[i].from &&
            !axis->categories && !axis->is_percentile)
            return DISPLAY_UNITS[i];
    return (DisplayUnit){.size = 1, .suffix = ""};
}

static double place(const Axis *axis, double unit_size, double value)
{
    double position = value / unit_size;
    if (axis->is_percentile)
        position = -log10(1 - value);
    else if (axis->is_log)
        position = log10(position);
    return isfinite(position) ? position : NAN;
}

double ruler_position(const Ruler *ruler, double value)
{
    return place(&ruler->axis, ruler->unit_size, value);
}

void extent_include(Extent *extent, const Axis *axis, double value)
{
    if (!isnan(place(axis, 1, value)))
        extent_add(extent, value);
}

static void add_tick(GArray *ticks, const Ruler *ruler, double at, const char *label)
{
    const double slack = 1e-9 * (ruler->to - ruler->from);
    if (at >= ruler->from - slack && at <= ruler->to + slack)
        g_array_append_vals(ticks, &(Tick){at, label}, 1);
}

static void mark_categories(Arena *arena, Ruler *ruler, GArray *ticks)
{
    const size_t count = axis_category_count(&ruler->axis);
    ruler->from = -0.5;
    ruler->to = (double)MAX(count, 1) - 0.5;
    for (size_t i = 0; i < count; i++)
        add_tick(ticks, ruler, (double)i,
                 arena_adopt(arena, text_shorten(ruler->axis.categories[i], LONGEST_CATEGORY)));
}

static void mark_percentiles(Arena *arena, Ruler *ruler, GArray *ticks)
{
    ruler->from = fmin(ruler->from, log10(2));
    ruler->to = fmax(ruler->to, 1);
    add_tick(ticks, ruler, log10(2), "p50");
    for (int nines = 1; nines <= ruler->to + 1e-6; nines++)
        add_tick(ticks, ruler, fmin(nines, ruler->to),
                 arena_printf(arena, "p%.12g", 100 - 100 * pow(10, -nines)));
}

static void mark_decades(Arena *arena, Ruler *ruler, GArray *ticks)
{
    static const double multiples[] = {1, 2, 5};
    const double margin = fmax(0.04 * (ruler->to - ruler->from), (1 - ruler->to + ruler->from) / 2);
    ruler->from -= margin;
    ruler->to += margin;
    const double decades = ruler->to - ruler->from;
    const int stride = 1 + (int)decades / 9;
    for (int power = (int)floor(ruler->from); power <= ruler->to; power += stride) {
        for (size_t i = 0; i < (decades < 2.5 ? G_N_ELEMENTS(multiples) : 1); i++) {
            const double value = multiples[i] * pow(10, power) * ruler->unit_size;
            add_tick(ticks, ruler, ruler_position(ruler, value),
                     arena_copy(arena, unit_format(ruler->axis.unit, value).text));
        }
    }
}

static double round_step(double rough)
{
    const double power = pow(10, floor(log10(rough)));
    const double multiple = rough / power;
    if (multiple > 3.5)
        return power * (multiple > 7.5 ? 10 : 5);
    return power * (multiple > 1.5 ? 2 : 1);
}

static void mark_steps(Arena *arena, Ruler *ruler, GArray *ticks)
{
    if (ruler->to - ruler->from <= 1e-9 * fabs(ruler->to))
        ruler->to = ruler->from + fmax(fabs(ruler->from), 1);
    double step = round_step((ruler->to - ruler->from) / WANTED_STEPS);
    if (ruler->axis.unit == UNIT_COUNT && ruler->to >= 1)
        step = fmax(step, 1);
    for (int i = 0; i <= 2 * WANTED_STEPS; i++) {
        const double at = (ceil(ruler->from / step - 1e-9) + i) * step + 0.0;
        add_tick(ticks, ruler, at,
                 fabs(at) >= 1000 ? arena_copy(arena, unit_format(UNIT_NUMBER, at).text)
                                  : arena_printf(arena, "%g", at));
    }
}

static const char *title_with_unit(Arena *arena, const Axis *axis, const char *unit)
{
    const char *note = axis->is_log ? "log scale" : unit;
    const char *title = axis->title ? axis->title : "";
    return note ? arena_printf(arena, "%s (%s)", title, note) : title;
}

Ruler ruler_make(Arena *arena, const Axis *axis, Extent extent)
{
    if (extent.min > extent.max)
        extent = axis->is_percentile ? (Extent){0.5, 0.9} : (Extent){1, 1};
    const DisplayUnit unit = choose_unit(axis, fmax(fabs(extent.min), fabs(extent.max)));
    Ruler ruler = {*axis,
                   unit.size,
                   unit.suffix,
                   title_with_unit(arena, axis, unit.name),
                   .from = place(axis, unit.size, extent.min),
                   .to = place(axis, unit.size, extent.max)};
    GArray *ticks = g_array_new(FALSE, FALSE, sizeof(Tick));
    if (axis->categories)
        mark_categories(arena, &ruler, ticks);
    else if (axis->is_percentile)
        mark_percentiles(arena, &ruler, ticks);
    else if (axis->is_log)
        mark_decades(arena, &ruler, ticks);
    else
        mark_steps(arena, &ruler, ticks);
    ruler.ticks = arena_adopt_array(arena, ticks, &ruler.tick_count);
    return ruler;
}

Ruler ruler_zoom(Arena *arena, const Ruler *whole, Extent range)
{
    Ruler ruler = *whole;
    ruler.from = range.min;
    ruler.to = range.max;
    ruler.title = arena_printf(arena, "%s, zoomed in on %.6g to %.6g of %.6g", whole->title,
                               range.min, range.max, whole->to);
    GArray *ticks = g_array_new(FALSE, FALSE, sizeof(Tick));
    mark_steps(arena, &ruler, ticks);
    ruler.ticks = arena_adopt_array(arena, ticks, &ruler.tick_count);
    return ruler;
}
