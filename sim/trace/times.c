#include "trace/times.h"

#include <limits.h>
#include <math.h>
#include <time.h>

#define MINUTE (60 * TIME_SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

static const char NOT_A_TIME[] =
    "is not a time; write a number that is not negative, or a date such as "
    "2024-05-01T12:00:00.250Z, or set 'time_format', as in \"%d/%m/%Y %H:%M:%S\"";
static const char TOO_LATE[] = "is after the year 2262; set 'time_unit', such as ms, us, ns or "
                               "100ns, or 'time_format' if it is a date in digits";

/* The precision of the dates that a format reads. */
static Time format_step(const char *format)
{
    if (g_regex_match_simple("%[-_0^#EO]*[STXcrs]", format, G_REGEX_RAW, 0))
        return TIME_SECOND;
    if (g_regex_match_simple("%[-_0^#EO]*[MR]", format, G_REGEX_RAW, 0))
        return MINUTE;
    return g_regex_match_simple("%[-_0^#EO]*[HIkl]", format, G_REGEX_RAW, 0) ? HOUR : DAY;
}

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
    parser->step = format_step(spec->format);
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

static bool is_decimal_mark(char c)
{
    return c == '.' || c == ',';
}

/* Adds the digits at `at` as a fraction of `unit`, and returns what follows them. */
static const char *add_fraction(const char *at, const char *end, Time unit, Time *time)
{
    for (; at < end && g_ascii_isdigit(*at); at++) {
        unit /= 10;
        *time = time_add(*time, (*at - '0') * unit);
    }
    return at;
}

/* Dates */

static const long NO_ZONE = LONG_MIN;
enum { CLOCK_DIGITS = 6 };

/* The spellings that can be read in only one way: 01/02/2024 is not among them. */
static const char *const DAY_FORMATS[] = {
    "%Y-%m-%d", "%d/%b/%Y",  "%Y/%m/%d",     "%d.%m.%Y", "%d-%b-%Y",
    "%d %b %Y", "%b %d, %Y", "%a, %d %b %Y", "%Y%m%d",
};

static const struct {
    const char *format;
    Time step;
} CLOCK_FORMATS[] = {
    {"%H:%M:%S", TIME_SECOND}, {"%I:%M:%S %p", TIME_SECOND}, {"%H:%M", MINUTE},
    {"%I:%M %p", MINUTE},      {"%H%M%S", TIME_SECOND},      {"", DAY},
};

/* Reads what may follow a clock: nothing, or a zone. */
static bool read_zone(const char *text, struct tm *parts)
{
    text += strspn(text, " ");
    if (g_ascii_strncasecmp(text, "UTC", 3) == 0 || g_ascii_strncasecmp(text, "GMT", 3) == 0) {
        parts->tm_gmtoff = 0;
        text += 3;
    }
    if (*text == '\0')
        return true;
    const char *rest = strptime(g_str_equal(text, "z") ? "Z" : text, "%z", parts);
    return rest && (*rest == '\0' || g_str_equal(rest, " UTC"));
}

static bool read_clock(TimeParser *parser, const char *text, struct tm *parts)
{
    text += strspn(text, " \tTt:@,_");
    for (size_t i = 0; i < G_N_ELEMENTS(CLOCK_FORMATS); i++) {
        struct tm with_clock = *parts;
        const char *rest = strptime(text, CLOCK_FORMATS[i].format, &with_clock);
        /* Without its leading zero, 11000 could be 01:10:00 or 11:00:00. */
        const bool is_short = g_str_equal(CLOCK_FORMATS[i].format, "%H%M%S") &&
                              strspn(text, "0123456789") < CLOCK_DIGITS;
        if (rest && !is_short && read_zone(rest, &with_clock)) {
            *parts = with_clock;
            parser->step = MIN(parser->step > 0 ? parser->step : DAY, CLOCK_FORMATS[i].step);
            return true;
        }
    }
    return false;
}

static bool read_usual_date(TimeParser *parser, const char *date, struct tm *parts)
{
    enum { YEAR_1970 = 70 };
    for (size_t tried = 0; tried < G_N_ELEMENTS(DAY_FORMATS); tried++) {
        const size_t index = (parser->day_format + tried) % G_N_ELEMENTS(DAY_FORMATS);
        *parts = (struct tm){.tm_gmtoff = NO_ZONE};
        const char *rest = strptime(date, DAY_FORMATS[index], parts);
        if (rest && parts->tm_year >= YEAR_1970 && read_clock(parser, rest, parts)) {
            parser->day_format = index;
            return true;
        }
    }
    return false;
}

/* A format may leave out the year, as syslog's does, or the whole day. */
enum { ASSUMED_YEAR = 72 }; /* 1972, a leap year */

static bool read_formatted_date(const TimeParser *parser, const char *date, struct tm *parts)
{
    *parts = (struct tm){.tm_year = ASSUMED_YEAR, .tm_mday = 1, .tm_gmtoff = NO_ZONE};
    const char *rest = strptime(date, parser->format, parts);
    return rest && read_zone(rest, parts);
}

/* How far out of order the rows of a log may be without that being remarkable. */
static const Time USUAL_DISORDER = 10 * MINUTE;

/* An hour that comes twice is taken as its first time, until the rows have passed that. */
static int64_t zone_offset(const TimeParser *parser, int64_t local)
{
    int64_t offsets[2];
    for (int is_summer = 0; is_summer < 2; is_summer++) {
        const GTimeType type = is_summer ? G_TIME_TYPE_DAYLIGHT : G_TIME_TYPE_STANDARD;
        const int interval = g_time_zone_adjust_time(parser->zone, type, &(gint64){local});
        offsets[is_summer] = g_time_zone_get_offset(parser->zone, interval);
    }
    const int64_t first = MAX(offsets[0], offsets[1]);
    const bool has_passed = local - first < (parser->date_time - USUAL_DISORDER) / TIME_SECOND;
    return has_passed ? MIN(offsets[0], offsets[1]) : first;
}

/* A file that was in order and then goes back has lost something that tells its times apart. */
static const char *check_step_back(TimeParser *parser, const struct tm *parts, Time time)
{
    const Time back = parser->date_time - time;
    if (back <= USUAL_DISORDER || parser->is_out_of_order)
        return NULL;
    parser->is_out_of_order = true;
    const bool is_night = parts->tm_hour <= 3 || parts->tm_hour == 23;
    const char *cause = NULL;
    if (parts->tm_year == ASSUMED_YEAR && back > DAY / 2)
        cause = "is far before the row above, as if a new day or year had begun, and "
                "'time_format' has no year; write whole dates, or split the file here";
    else if (parts->tm_gmtoff == NO_ZONE && !parser->zone && is_night &&
             time / HOUR == parser->date_time / HOUR)
        cause = "repeats an hour, as when clocks go back, and has no zone; set 'time_zone', as in "
                "Europe/Berlin, or to UTC if the rows are only out of order";
    parser->is_ambiguous = cause != NULL;
    return cause;
}

static const char *convert_date(TimeParser *parser, const char *date, Time *time)
{
    struct tm parts;
    if (parser->format && !read_formatted_date(parser, date, &parts))
        return "does not fit 'time_format'; correct one or the other";
    if (!parser->format && !read_usual_date(parser, date, &parts))
        return NOT_A_TIME;
    if (!g_date_valid_dmy((GDateDay)parts.tm_mday, (GDateMonth)(parts.tm_mon + 1),
                          (GDateYear)(parts.tm_year + 1900)))
        return "is not a day of the calendar; correct it";
    int64_t seconds = timegm(&(struct tm){parts.tm_sec, parts.tm_min, parts.tm_hour, parts.tm_mday,
                                          parts.tm_mon, parts.tm_year, .tm_isdst = 0});
    if (parts.tm_gmtoff != NO_ZONE)
        seconds -= parts.tm_gmtoff;
    else if (parser->zone)
        seconds -= zone_offset(parser, seconds);
    if (seconds < 0 || seconds >= TIME_NEVER / TIME_SECOND)
        return "is not between the years 1970 and 2262; correct it";
    *time = seconds * TIME_SECOND;
    parser->has_local_dates |= parts.tm_gmtoff == NO_ZONE;
    const bool is_zone_assumed = parts.tm_gmtoff == NO_ZONE && !parser->zone;
    parser->spelling = is_zone_assumed ? "as dates, taken for UTC" : "as dates";
    return check_step_back(parser, &parts, *time);
}

/* The decimal mark after the seconds of 12:00:00.5 or 120000.5, or else the end. */
static const char *find_fraction(Text text)
{
    for (size_t i = CLOCK_DIGITS; i + 1 < text.length; i++) {
        const char *at = text.start + i;
        if (is_decimal_mark(*at) && g_ascii_isdigit(at[1]) &&
            ((at[-3] == ':' && at[-6] == ':') ||
             strspn(at - CLOCK_DIGITS, "0123456789") == CLOCK_DIGITS))
            return at;
    }
    return text_end(text);
}

static const char *parse_date(TimeParser *parser, Text text, Time *time)
{
    if (text.length >= sizeof parser->date || text.length == 0)
        return NOT_A_TIME;
    if (text.length == parser->date_length && memcmp(text.start, parser->date, text.length) == 0) {
        *time = parser->date_time;
        return NULL;
    }
    Time fraction = 0;
    const Text before = text_between(text.start, find_fraction(text));
    Text after = {text_end(text), 0};
    if (before.length < text.length)
        after =
            text_between(add_fraction(text_end(before) + 1, text_end(text), TIME_SECOND, &fraction),
                         text_end(text));
    char date[sizeof parser->date];
    const size_t length = before.length + after.length;
    memcpy(date, before.start, before.length);
    memcpy(date + before.length, after.start, after.length);
    date[length] = '\0';
    if (length != parser->date_length || memcmp(date, parser->date, length) != 0) {
        const char *cause = strlen(date) == length ? convert_date(parser, date, time) : NOT_A_TIME;
        if (cause)
            return cause;
        memcpy(parser->date, date, length);
        parser->date_length = length;
        parser->date_time = *time;
    }
    *time = time_add(parser->date_time, fraction);
    return NULL;
}

/* Numbers */

typedef struct Number {
    uint64_t whole; /* UINT64_MAX if it is larger */
    Text fraction;  /* its digits */
} Number;

/* Reads digits and any fraction, and returns what follows them. */
static inline const char *read_number(Text text, Number *number)
{
    const char *at = text.start;
    const char *end = text_end(text);
    uint64_t whole = 0;
    bool overflows = false;
    for (; at < end && (unsigned char)(*at - '0') <= 9; at++) {
        overflows |= __builtin_mul_overflow(whole, 10, &whole);
        overflows |= __builtin_add_overflow(whole, (uint64_t)(*at - '0'), &whole);
    }
    *number = (Number){overflows ? UINT64_MAX : whole, {at, 0}};
    if (at == end || at == text.start || !is_decimal_mark(*at))
        return at;
    const char *digits = ++at;
    while (at < end && (unsigned char)(*at - '0') <= 9)
        at++;
    number->fraction = text_between(digits, at);
    return at;
}

/* TIME_NEVER if that is too large. */
static inline Time in_nanoseconds(Number number, Time unit)
{
    Time time = 0;
    if (__builtin_mul_overflow(number.whole, unit, &time))
        return TIME_NEVER;
    add_fraction(number.fraction.start, text_end(number.fraction), unit, &time);
    return time;
}

/* As in 1,234. */
static inline bool might_group_thousands(Text text, Number number, char mark)
{
    return number.fraction.length == 3 && number.fraction.start[-1] == mark && text.length <= 7 &&
           text.start[0] != '0';
}

bool has_ambiguous_mark(Text text, char mark)
{
    Number number;
    return read_number(text, &number) == text_end(text) &&
           might_group_thousands(text, number, mark);
}

const char AMBIGUOUS_COMMA[] =
    "may have a decimal comma or a thousands separator; write it with a point, or none";

/* Clocks whose readings are too large to be seconds, with their readings at the start of 1970. */
static const struct {
    const char *spelling;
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

static const char *parse_large_number(TimeParser *parser, Text text, Number number, Time *time)
{
    for (size_t i = 0; i < G_N_ELEMENTS(LARGE_CLOCKS); i++) {
        if (number.whole < LARGE_CLOCKS[i].epoch ||
            (parser->is_unit_stated && parser->unit != LARGE_CLOCKS[i].unit))
            continue;
        *time = in_nanoseconds((Number){number.whole - LARGE_CLOCKS[i].epoch, number.fraction},
                               LARGE_CLOCKS[i].unit);
        if (is_recent(*time)) {
            parser->spelling = LARGE_CLOCKS[i].spelling;
            return NULL;
        }
    }
    const bool is_date_in_digits = number.whole >= 19700101000000 && number.whole < 22000101000000;
    return is_date_in_digits && !parser->is_unit_stated ? parse_date(parser, text, time) : TOO_LATE;
}

/* Dates and clocks in digits, which are numbers too */

static bool is_day(uint64_t year, uint64_t month, uint64_t day)
{
    return year >= 1990 && year < 2100 && month >= 1 && month <= 12 && day >= 1 && day <= 31;
}

/* As 2024050112, 20240501, 01052024, 05012024 or 240501. */
static bool could_be_date(uint64_t number)
{
    const uint64_t pairs[] = {number % 100, number / 100 % 100, number / 10000 % 100};
    return (is_day(number / 1000000, pairs[2], pairs[1]) && pairs[0] < 24) ||
           is_day(number / 10000, pairs[1], pairs[0]) ||
           is_day(number % 10000, pairs[2], number / 1000000) ||
           is_day(number % 10000, number / 1000000, pairs[2]) ||
           (number >= 100000 && is_day(2000 + number / 10000, pairs[1], pairs[0]));
}

static size_t whole_digits(Text text, Number number)
{
    return text.length - (number.fraction.length > 0 ? number.fraction.length + 1 : 0);
}

/* As 120000 or 93000. */
static bool could_be_clock(uint64_t number)
{
    return number < 240000 && number / 100 % 100 < 60 && number % 100 < 60;
}

/* As 1.5e3, which spreadsheets write. TIME_NEVER if that is too large. */
static bool parse_exponent(Text text, Time unit, Time *time)
{
    g_autofree char *copy = g_strdelimit(g_strndup(text.start, text.length), ",", '.');
    char *end = NULL;
    *time = time_round(g_ascii_strtod(copy, &end) * (double)unit);
    return end == copy + text.length;
}

const char *time_parse(TimeParser *parser, Text text, Time *time)
{
    if (parser->format || !text_starts_with_digit(text))
        return parse_date(parser, text, time);
    Number number;
    const char *rest = read_number(text, &number);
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
        return parse_date(parser, text, time);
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
    return parser->spelling || is_recent(time);
}

bool time_is_clock(Text text)
{
    if (memchr(text.start, ':', MIN(text.length, sizeof "12")))
        return true;
    Number number;
    if (read_number(text, &number) != text_end(text))
        return false;
    return whole_digits(text, number) == CLOCK_DIGITS && could_be_clock(number.whole);
}

static bool parse_with_unit(Text text, Time *duration)
{
    g_autofree char *copy = g_strndup(text.start, text.length);
    double seconds = 0;
    if (unit_parse(UNIT_SECONDS, copy, &seconds) || seconds < 0)
        return false;
    *duration = time_round(seconds * (double)TIME_SECOND);
    return true;
}

const char *duration_parse(Time unit, Text text, Time *duration)
{
    Number number;
    const bool is_plain = read_number(text, &number) == text_end(text);
    if (is_plain && might_group_thousands(text, number, ','))
        return AMBIGUOUS_COMMA;
    if (is_plain)
        *duration = in_nanoseconds(number, unit);
    else if (!(text_starts_with_digit(text) && parse_exponent(text, unit, duration)) &&
             !parse_with_unit(text, duration))
        return "is not a length of time; write a number that is not negative, as in 0.25 or 250ms";
    return NULL;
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
    if (parser->spelling)
        return g_strdup(parser->spelling);
    g_autofree char *unit = time_unit_describe(parser->unit);
    return g_strconcat("in ", unit, NULL);
}

const char *time_parser_doubt(const TimeParser *parser, TraceTimeRange range)
{
    /* A spreadsheet numbers the days from 1900. These are those of 2000 and 2040. */
    enum { FIRST_DAY = 36526, LAST_DAY = 51136 };
    /* Ten seconds if they are milliseconds, and nearly three hours if they are seconds. */
    enum { LONG_SPAN = 10000 };
    const double span = time_seconds(range.last - range.first);
    if (parser->is_unit_stated || parser->spelling)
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
