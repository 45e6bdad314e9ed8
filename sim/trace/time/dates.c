#include "trace/time/dates.h"

#include "trace/time/numbers.h"

#include <limits.h>
#include <time.h>

const char NOT_A_TIME[] =
    "is not a time; write a number that is not negative, or a date such as "
    "2024-05-01T12:00:00.250Z, or set 'time_format', as in \"%d/%m/%Y %H:%M:%S\"";

Time date_format_step(const char *format)
{
    if (g_regex_match_simple("%[-_0^#EO]*[STXcrs]", format, G_REGEX_RAW, 0))
        return TIME_SECOND;
    if (g_regex_match_simple("%[-_0^#EO]*[MR]", format, G_REGEX_RAW, 0))
        return MINUTE;
    return g_regex_match_simple("%[-_0^#EO]*[HIkl]", format, G_REGEX_RAW, 0) ? HOUR : DAY;
}

static const long NO_ZONE = LONG_MIN;

/* The formats that can be read in only one way. 01/02/2024 is not among them. */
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

/* When clocks go back, an hour occurs twice. A time in it is taken as the first occurrence until
 * the rows have passed that. */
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

/* If a file that was in order jumps back, its dates may lack the year or zone that would tell them
 * apart. Returns the cause and remedy in that case, and otherwise NULL. */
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
    parser->notation = is_zone_assumed ? "as dates, taken for UTC" : "as dates";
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

const char *date_parse(TimeParser *parser, Text text, Time *time)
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
