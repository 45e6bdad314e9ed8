#include "trace/time/times.h"

#include "trace/time/dates.h"
#include "trace/time/numbers.h"

static const char TOO_LATE[] = "is after the year 2262; set 'time_unit', such as ms, us, ns or "
                               "100ns, or 'time_format' if it is a date in digits";

void time_parser_open(TimeParser *parser, const TimeSpec *spec, Time named_unit)
{
    const Time unit = spec->unit > 0 ? spec->unit : named_unit;
    *parser = (TimeParser){.unit = unit > 0 ? unit : TIME_SECOND,
                           .is_unit_stated = unit > 0,
                           .may_name_interval = spec->unit == 0 && named_unit >= MINUTE,
                           .step = unit > TIME_SECOND ? unit : 0,
                           .zone = spec->zone ? g_time_zone_new_identifier(spec->zone) : NULL};
    if (!spec->format)
        return;
    parser->step = date_format_step(spec->format);
    /* A fraction of a second is taken out of each date first, so Python's %f has nothing to do. */
    GString *format = g_string_new(spec->format);
    g_string_replace(format, ".%f", "", 0);
    g_string_replace(format, ",%f", "", 0);
    parser->format = g_string_free(format, FALSE);
}

void time_parser_close(TimeParser *parser)
{
    g_clear_pointer(&parser->format, g_free);
    g_clear_pointer(&parser->zone, g_time_zone_unref);
}

/* Clocks whose readings are too large to be seconds, with their readings at the start of 1970. */
static const struct {
    const char *notation;
    Time unit;
    uint64_t epoch;
} LARGE_CLOCKS[] = {
    {"in milliseconds since 1970", 1000000, 0},
    {"in microseconds since 1970", 1000, 0},
    {"in nanoseconds since 1970", 1, 0},
    {"in Windows ticks of 100ns", 100, UINT64_C(116444736000000000)},
    {"in .NET ticks of 100ns", 100, UINT64_C(621355968000000000)},
};

/* From 2001 to 2039. In these years, no reading of one of those clocks is also that of another. */
static bool is_recent(Time time)
{
    return time >= 1000000000 * TIME_SECOND && time < 2200000000 * TIME_SECOND;
}

static const char *parse_large_number(TimeParser *parser, Text text, Decimal number, Time *time)
{
    for (size_t i = 0; i < G_N_ELEMENTS(LARGE_CLOCKS); i++) {
        if (number.whole < LARGE_CLOCKS[i].epoch ||
            (parser->is_unit_stated && parser->unit != LARGE_CLOCKS[i].unit))
            continue;
        *time = in_nanoseconds((Decimal){number.whole - LARGE_CLOCKS[i].epoch, number.fraction},
                               LARGE_CLOCKS[i].unit);
        if (is_recent(*time)) {
            parser->notation = LARGE_CLOCKS[i].notation;
            return NULL;
        }
    }
    const bool is_date_in_digits = number.whole >= 19700101000000 && number.whole < 22000101000000;
    return is_date_in_digits && !parser->is_unit_stated ? date_parse(parser, text, time) : TOO_LATE;
}

static bool is_day(uint64_t year, uint64_t month, uint64_t day)
{
    return year >= 1990 && year < 2100 && month >= 1 && month <= 12 && day >= 1 && day <= 31;
}

/* Whether the number could be a date such as 2024050112, 20240501, 01052024, 05012024 or 240501. */
static bool could_be_date(uint64_t number)
{
    const uint64_t pairs[] = {number % 100, number / 100 % 100, number / 10000 % 100};
    return (is_day(number / 1000000, pairs[2], pairs[1]) && pairs[0] < 24) ||
           is_day(number / 10000, pairs[1], pairs[0]) ||
           is_day(number % 10000, pairs[2], number / 1000000) ||
           is_day(number % 10000, number / 1000000, pairs[2]) ||
           (number >= 100000 && is_day(2000 + number / 10000, pairs[1], pairs[0]));
}

static size_t whole_digits(Text text, Decimal number)
{
    return text.length - (number.fraction.length > 0 ? number.fraction.length + 1 : 0);
}

/* Whether the number could be a time of day such as 120000 or 93000. */
static bool could_be_clock(uint64_t number)
{
    return number < 240000 && number / 100 % 100 < 60 && number % 100 < 60;
}

const char *time_parse(TimeParser *parser, Text text, Time *time)
{
    if (parser->format || !text_starts_with_digit(text))
        return date_parse(parser, text, time);
    Decimal number;
    const char *rest = read_decimal(text, &number);
    if (rest == text_end(text)) {
        if (parser->may_name_interval && in_nanoseconds(number, parser->unit) == TIME_NEVER) {
            parser->may_name_interval = parser->is_unit_stated = false;
            parser->unit = parser->step = TIME_SECOND;
        }
        if (might_group_thousands(text, number, ','))
            return AMBIGUOUS_COMMA;
        parser->has_numbers = true;
        parser->has_non_date = parser->has_non_date || !could_be_date(number.whole);
        parser->has_non_clock = parser->has_non_clock ||
                                whole_digits(text, number) < CLOCK_DIGITS - 1 ||
                                !could_be_clock(number.whole);
        *time = in_nanoseconds(number, parser->unit);
        return *time == TIME_NEVER ? parse_large_number(parser, text, number, time) : NULL;
    }
    if (*rest != 'e' && *rest != 'E')
        return date_parse(parser, text, time);
    parser->has_numbers = parser->has_non_date = parser->has_non_clock = true;
    if (!parse_exponent(text, parser->unit, time))
        return NOT_A_TIME;
    return *time == TIME_NEVER ? TOO_LATE : NULL;
}

bool time_is_readable(const TimeSpec *spec, Text text)
{
    g_auto(TimeParser) parser;
    time_parser_open(&parser, spec, 0);
    return !time_parse(&parser, text, &(Time){0});
}

bool time_is_instant(const TimeParser *parser, Time time)
{
    return parser->notation || is_recent(time);
}

bool time_is_clock(Text text)
{
    if (memchr(text.start, ':', MIN(text.length, sizeof "12")))
        return true;
    Decimal number;
    if (read_decimal(text, &number) != text_end(text))
        return false;
    return whole_digits(text, number) == CLOCK_DIGITS && could_be_clock(number.whole);
}

char *time_unit_describe(Time unit)
{
    static const struct {
        Time unit;
        const char *name;
    } names[] = {{1, "nanoseconds"},
                 {1000, "microseconds"},
                 {1000000, "milliseconds"},
                 {TIME_SECOND, "seconds"},
                 {MINUTE, "minutes"},
                 {HOUR, "hours"},
                 {DAY, "days"}};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (names[i].unit == unit)
            return g_strdup(names[i].name);
    return g_strconcat("units of ", unit_format(UNIT_SECONDS, time_seconds(unit)).text, NULL);
}

char *time_parser_describe(const TimeParser *parser)
{
    if (parser->notation)
        return g_strdup(parser->notation);
    g_autofree char *unit = time_unit_describe(parser->unit);
    return g_strconcat("in ", unit, NULL);
}

const char *time_parser_check_unit(const TimeParser *parser, TraceTimeRange range)
{
    /* A spreadsheet numbers the days from 1900. These are those of 2000 and 2040. */
    enum { FIRST_DAY = 36526, LAST_DAY = 51136 };
    /* Ten seconds if they are milliseconds, and nearly three hours if they are seconds. */
    enum { LONG_SPAN = 10000 };
    const double span = time_seconds(range.last - range.first);
    if (parser->is_unit_stated || parser->notation)
        return NULL;
    if (range.first >= FIRST_DAY * TIME_SECOND && range.last < LAST_DAY * TIME_SECOND &&
        range.has_fractions)
        return "the times could be seconds, or days as a spreadsheet counts them; set "
               "'time_unit' to s or d";
    if (!parser->has_non_date && !range.has_fractions && span > 0)
        return "the times could be seconds, or dates in digits; set 'time_unit' to s, or "
               "'time_format', as in \"%Y%m%d\" or \"%Y%m%d%H\"";
    /* Within one minute, a clock and a count of seconds agree. */
    if (!parser->has_non_clock &&
        range.first / (100 * TIME_SECOND) != range.last / (100 * TIME_SECOND))
        return "the times could be seconds, or clocks in digits; set 'time_unit' to s, or "
               "'time_format' to \"%H%M%S\"";
    if (range.is_sparse && span >= LONG_SPAN && span <= LONGEST_SECONDS && !is_recent(range.last))
        return "the times are far apart if they are seconds, and could be in a smaller unit; set "
               "'time_unit' to s, ms, us or ns";
    return NULL;
}
