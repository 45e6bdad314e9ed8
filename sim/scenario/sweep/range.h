/* `PATH=LOW..HIGH`, the values that a search may try. */
#pragma once

#include "base/units.h"
#include "schema/reader.h"

/* A value, and the text that reads as exactly that. */
typedef struct RangeValue {
    const char *label;
    double value;
} RangeValue;

typedef struct Range {
    const Value *path;
    RangeValue low;
    RangeValue high;
    Unit unit;        /* UNIT_COUNT for whole numbers only */
    double tolerance; /* how near is near enough, as a share of the value */
    /* Of a rate, as written: to a limiter, 120/min is not 2/s. */
    const char *period;
    double period_seconds;
} Range;

/* `option` names the text in messages. Bare numbers are taken as whole if both ends are. */
bool range_read(Reader *reader, const char *option, const char *text, double tolerance,
                Range *range);

/* The distance near `value` below which a search need not tell values apart. */
double range_resolution(const Range *range, double value);

/* A round value within the range, much nearer to `value` than the resolution. */
RangeValue range_round(Arena *arena, const Range *range, double value);

/* `share` of the way from one value to another, by ratio if they are far apart. */
double range_between(double from, double to, double share);
