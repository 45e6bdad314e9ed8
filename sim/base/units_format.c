#include "base/units.h"

#include <glib.h>
#include <math.h>
#include <string.h>

typedef struct UnitScale {
    double from; /* the smallest magnitude that uses this scale */
    double size;
    const char *suffix;
} UnitScale;

/* Scales are listed from the largest down. A `from` such as 0.9995 is the value at which three
 * digits in the next smaller scale would round up to 1,000. */
static const UnitScale TIME_SCALES[] = {
    {172800, 86400, "d"},    {7200, 3600, "h"},       {600, 60, "min"},    {0.9995, 1, "s"},
    {0.9995e-3, 1e-3, "ms"}, {0.9995e-6, 1e-6, "us"}, {1e-10, 1e-9, "ns"}, {0, 1, "s"},
};
static const UnitScale COUNT_SCALES[] = {
    {0.9995e12, 1e12, "T"}, {0.9995e9, 1e9, "G"}, {999999.5, 1e6, "M"}, {0, 1, ""}};
static const UnitScale BYTE_SCALES[] = {{0x1p50, 0x1p50, "PiB"}, {0x1p40, 0x1p40, "TiB"},
                                        {0x1p30, 0x1p30, "GiB"}, {0x1p20, 0x1p20, "MiB"},
                                        {0x1p10, 0x1p10, "KiB"}, {0, 1, "B"}};

static void append(UnitText *out, const char *text)
{
    g_strlcat(out->text, text, sizeof out->text);
}

static UnitText grouped(double value)
{
    char digits[sizeof(UnitText)];
    const int length = g_snprintf(digits, sizeof digits, "%.0f", fabs(value));
    UnitText out = {""};
    append(&out, value < 0 ? "-" : "");
    for (int i = 0; i < length; i++) {
        append(&out, i > 0 && (length - i) % 3 == 0 ? "," : "");
        append(&out, (char[]){digits[i], '\0'});
    }
    return out;
}

static UnitText significant(double value, int digits)
{
    if (fabs(value) >= 999.5 && fabs(value) < 1e18)
        return grouped(value);
    UnitText out;
    g_snprintf(out.text, sizeof out.text, "%.*g", digits, value == 0 ? 0.0 : value);
    return out;
}

static UnitText scaled(const UnitScale *scale, double value)
{
    while (fabs(value) < scale->from)
        scale++;
    UnitText out = significant(value / scale->size, 3);
    append(&out, scale->suffix);
    return out;
}

/* Uses more digits close to 100%, so that 99.99% is not rounded up to 100%. */
static UnitText percentage(double share)
{
    const double shortfall = 1 - share;
    const int digits = shortfall > 0 && shortfall < 0.01 ? 2 - (int)floor(log10(shortfall)) - 1 : 3;
    UnitText out = significant(100 * share, CLAMP(digits, 3, 12));
    append(&out, "%");
    return out;
}

static UnitText followed_by(UnitText out, const char *suffix)
{
    append(&out, suffix);
    return out;
}

UnitText unit_format(Unit unit, double value)
{
    if (isnan(value))
        return (UnitText){"-"};
    if (isinf(value))
        return (UnitText){"\u221e"};
    switch (unit) {
    case UNIT_SECONDS:
        return scaled(TIME_SCALES, value);
    case UNIT_COUNT:
        return scaled(COUNT_SCALES, value);
    case UNIT_RATE:
        return followed_by(scaled(COUNT_SCALES, value), "/s");
    case UNIT_BYTES:
        return scaled(BYTE_SCALES, value);
    case UNIT_SHARE:
        return percentage(value);
    case UNIT_FACTOR:
        return followed_by(significant(value, 3), "x");
    default:
        return significant(value, 3);
    }
}
