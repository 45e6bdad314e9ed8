#include "base/units.h"

#include <criterion/criterion.h>
#include <glib.h>
#include <math.h>
#include <string.h>

Test(units, read_as_people_write_them)
{
    const struct {
        Unit unit;
        const char *text;
        double value;
    } cases[] = {
        {UNIT_SECONDS, "250us", 250e-6},  {UNIT_SECONDS, "500 µs", 500e-6},
        {UNIT_SECONDS, "1.5s", 1.5},      {UNIT_SECONDS, "5m", 300},
        {UNIT_SECONDS, "5min", 300},      {UNIT_SECONDS, "2 Seconds", 2},
        {UNIT_SECONDS, "8MS", 0.008},     {UNIT_SECONDS, "1e3ms", 1},
        {UNIT_SECONDS, "1d", 86400},      {UNIT_RATE, "50k/s", 50000},
        {UNIT_RATE, "600/min", 10},       {UNIT_RATE, "345.6M/day", 4000},
        {UNIT_RATE, "5000 rps", 5000},    {UNIT_RATE, "2,000/s", 2000},
        {UNIT_RATE, "100 req / 10s", 10}, {UNIT_RATE, "60 per minute", 1},
        {UNIT_COUNT, "1_000_000", 1e6},   {UNIT_COUNT, "1,000,000", 1e6},
        {UNIT_COUNT, "1M", 1e6},          {UNIT_SHARE, "40%", 0.4},
        {UNIT_SHARE, "0.4", 0.4},         {UNIT_FACTOR, "3x", 3},
        {UNIT_BYTES, "64MiB", 64 << 20},  {UNIT_BYTES, "2 kB", 2000},
        {UNIT_SECONDS, "1m30s", 90},      {UNIT_SECONDS, "1 h 2 min 3 s", 3723},
        {UNIT_SECONDS, "1 week", 604800}, {UNIT_RATE, "2 000/s", 2000},
        {UNIT_RATE, "120 RPM", 2},        {UNIT_RATE, "2k Requests Per Second", 2000},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        double value = 0;
        cr_expect_null(unit_parse(cases[i].unit, cases[i].text, &value), "%s", cases[i].text);
        cr_expect_float_eq(value, cases[i].value, cases[i].value * 1e-15, "%s", cases[i].text);
    }
}

Test(units, what_is_ambiguous_is_refused_with_its_cause)
{
    const struct {
        Unit unit;
        const char *text;
        const char *cause;
    } cases[] = {
        {UNIT_SECONDS, "60", "no unit"},           {UNIT_RATE, "5k", "no unit"},
        {UNIT_SECONDS, "1,5s", "decimal comma"},   {UNIT_SECONDS, "0,500s", "decimal comma"},
        {UNIT_SECONDS, "5M", "ambiguous"},         {UNIT_RATE, "5m/s", "ambiguous"},
        {UNIT_SECONDS, "5/s", "does not fit"},     {UNIT_SECONDS, "1m30", "no unit"},
        {UNIT_SECONDS, "1s5m", "smaller"},         {UNIT_SECONDS, "“1s”", "curly"},
        {UNIT_RATE, "1e300/1e-300s", "too large"}, {UNIT_RATE, "5/0s", "zero"},
        {UNIT_NUMBER, "nan", "not a number"},      {UNIT_NUMBER, "1.2.3", "not a number"},
        {UNIT_NUMBER, "1e999", "too large"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *cause = unit_parse(cases[i].unit, cases[i].text, &(double){0});
        cr_expect(cause && strstr(cause, cases[i].cause), "%s", cases[i].text);
    }
}

Test(units, print_readably)
{
    cr_expect_str_eq(unit_format(UNIT_SECONDS, 0.0018151).text, "1.82ms");
    cr_expect_str_eq(unit_format(UNIT_SECONDS, 0.99999).text, "1s");
    cr_expect_str_eq(unit_format(UNIT_RATE, 50472.4).text, "50,472/s");
    cr_expect_str_eq(unit_format(UNIT_COUNT, 345.6e6).text, "346M");
    cr_expect_str_eq(unit_format(UNIT_SHARE, 0.99999).text, "99.999%");
    cr_expect_str_eq(unit_format(UNIT_BYTES, 2147483648.0).text, "2GiB");
    cr_expect_str_eq(unit_format(UNIT_SHARE, NAN).text, "-");
}
