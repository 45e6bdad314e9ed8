#include "report/draw/axis.h"

#include "report/format/text.h"

#include <assert.h>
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

static DisplayUnit choose_unit(const AxisSpec *spec, double top)
{
    for (size_t i = 0; i < G_N_ELEMENTS(DISPLAY_UNITS); i++)
        if (DISPLAY_UNITS[i].unit == spec->unit && top >= DISPLAY_UNITS[i].from &&
            !spec->categories && !spec->is_percentile)
            return DISPLAY_UNITS[i];
    return (DisplayUnit){.size = 1, .suffix = ""};
}

static double place(const AxisSpec *spec, double unit_size, double value)
{
    double position = value / unit_size;
    if (spec->is_percentile)
        position = -log10(1 - value);
    else if (spec->is_log)
        position = log10(position);
    return isfinite(position) ? position : NAN;
}

double axis_project(const Axis *axis, double value)
{
    return place(&axis->spec, axis->unit_size, value);
}

void extent_include(Extent *extent, const AxisSpec *spec, double value)
{
    if (!isnan(place(spec, 1, value)))
        extent_add(extent, value);
}

static void add_tick(GArray *ticks, const Axis *axis, double at, const char *label)
{
    const double slack = 1e-9 * (axis->to - axis->from);
    if (at >= axis->from - slack && at <= axis->to + slack)
        g_array_append_vals(ticks, &(Tick){at, label}, 1);
}

static void mark_categories(Arena *arena, Axis *axis, GArray *ticks)
{
    const size_t count = axis_category_count(&axis->spec);
    axis->from = -0.5;
    axis->to = (double)MAX(count, 1) - 0.5;
    for (size_t i = 0; i < count; i++)
        add_tick(ticks, axis, (double)i,
                 arena_adopt(arena, text_shorten(axis->spec.categories[i], LONGEST_CATEGORY)));
}

static void mark_percentiles(Arena *arena, Axis *axis, GArray *ticks)
{
    axis->from = fmin(axis->from, log10(2));
    axis->to = fmax(axis->to, 1);
    add_tick(ticks, axis, log10(2), "p50");
    for (int nines = 1; nines <= axis->to + 1e-6; nines++)
        add_tick(ticks, axis, fmin(nines, axis->to),
                 arena_printf(arena, "p%.12g", 100 - 100 * pow(10, -nines)));
}

static void mark_decades(Arena *arena, Axis *axis, GArray *ticks)
{
    static const double multiples[] = {1, 2, 5};
    const double margin = fmax(0.04 * (axis->to - axis->from), (1 - axis->to + axis->from) / 2);
    axis->from -= margin;
    axis->to += margin;
    const double decades = axis->to - axis->from;
    const int stride = 1 + (int)decades / 9;
    for (int power = (int)floor(axis->from); power <= axis->to; power += stride) {
        for (size_t i = 0; i < (decades < 2.5 ? G_N_ELEMENTS(multiples) : 1); i++) {
            const double value = multiples[i] * pow(10, power) * axis->unit_size;
            add_tick(ticks, axis, axis_project(axis, value),
                     arena_copy(arena, unit_format(axis->spec.unit, value).text));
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

static void mark_steps(Arena *arena, Axis *axis, GArray *ticks)
{
    if (axis->to - axis->from <= 1e-9 * fabs(axis->to))
        axis->to = axis->from + fmax(fabs(axis->from), 1);
    double step = round_step((axis->to - axis->from) / WANTED_STEPS);
    if (axis->spec.unit == UNIT_COUNT && axis->to >= 1)
        step = fmax(step, 1);
    for (int i = 0; i <= 2 * WANTED_STEPS; i++) {
        const double at = (ceil(axis->from / step - 1e-9) + i) * step + 0.0;
        add_tick(ticks, axis, at,
                 fabs(at) >= 1000 ? arena_copy(arena, unit_format(UNIT_NUMBER, at).text)
                                  : arena_printf(arena, "%g", at));
    }
}

static const char *title_with_unit(Arena *arena, const AxisSpec *spec, const char *unit)
{
    const char *note = spec->is_log ? "log scale" : unit;
    const char *title = spec->title ? spec->title : "";
    return note ? arena_printf(arena, "%s (%s)", title, note) : title;
}

Axis axis_make(Arena *arena, const AxisSpec *spec, Extent extent)
{
    if (extent.min > extent.max)
        extent = spec->is_percentile ? (Extent){0.5, 0.9} : (Extent){1, 1};
    const DisplayUnit unit = choose_unit(spec, fmax(fabs(extent.min), fabs(extent.max)));
    Axis axis = {*spec,
                 unit.size,
                 unit.suffix,
                 title_with_unit(arena, spec, unit.name),
                 .from = place(spec, unit.size, extent.min),
                 .to = place(spec, unit.size, extent.max)};
    GArray *ticks = g_array_new(FALSE, FALSE, sizeof(Tick));
    if (spec->categories)
        mark_categories(arena, &axis, ticks);
    else if (spec->is_percentile)
        mark_percentiles(arena, &axis, ticks);
    else if (spec->is_log)
        mark_decades(arena, &axis, ticks);
    else
        mark_steps(arena, &axis, ticks);
    axis.ticks = arena_adopt_array(arena, ticks, &axis.tick_count);
    return axis;
}

Axis axis_zoom(Arena *arena, const Axis *whole, Extent range)
{
    assert(range.min < range.max);
    Axis axis = *whole;
    axis.from = range.min;
    axis.to = range.max;
    axis.title = arena_printf(arena, "%s, zoomed in on %.6g to %.6g of %.6g", whole->title,
                              range.min, range.max, whole->to);
    GArray *ticks = g_array_new(FALSE, FALSE, sizeof(Tick));
    mark_steps(arena, &axis, ticks);
    axis.ticks = arena_adopt_array(arena, ticks, &axis.tick_count);
    return axis;
}
