/* Parses the timestamps in a file, which may be numbers in some unit (numbers.h) or dates
 * (dates.h). The parser remembers what it has seen, so that it can refuse times whose unit is
 * ambiguous. */
#pragma once

#include "trace/input.h"
#include "workload/trace_spec.h"

typedef struct TimeParser {
    Time unit;
    bool is_unit_stated;
    bool may_name_interval; /* a column called `hour` may hold each hour's start, in any notation */
    char *format;           /* for strptime, or NULL to try the usual spellings */
    GTimeZone *zone;        /* of dates without one, or NULL */

    /* What the times so far have shown: */
    const char *notation; /* describes times that are not plain numbers in `unit`; or NULL */
    Time step;            /* their precision, if that is coarser than a second */
    bool has_numbers;
    bool has_non_date;    /* a number that cannot be a date in digits, as 20240501 can */
    bool has_non_clock;   /* the same for a clock, as 120000 */
    bool has_local_dates; /* with no zone of their own */
    bool is_out_of_order;
    bool is_ambiguous; /* the last problem is with the whole file, and not with one row */

    /* The last date, without its fraction of a second. The next row most likely has the same. */
    char date[64];
    size_t date_length;
    Time date_time;
    size_t day_format; /* the index of the last that fitted */
} TimeParser;

/* `named_unit` is the one that the column's name states, or 0. */
void time_parser_open(TimeParser *parser, const TimeSpec *spec, Time named_unit);
void time_parser_close(TimeParser *parser);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TimeParser, time_parser_close)

/* Returns NULL on success, and otherwise the cause and remedy, to follow the text. */
const char *time_parse(TimeParser *parser, Text text, Time *time);

/* Whether a text is a time, whatever came before it. */
bool time_is_readable(const TimeSpec *spec, Text text);

/* Whether the parsed time is a date or a recent Unix time, and so cannot be a duration. */
bool time_is_instant(const TimeParser *parser, Time time);

/* Whether the text is a time of day without a date, such as 12:00:00 or 120000. */
bool time_is_clock(Text text);

/* How the times so far were read, as "in seconds", for the caller to g_free. */
char *time_parser_describe(const TimeParser *parser);

/* "seconds" or "units of 100ns", for the caller to g_free. */
char *time_unit_describe(Time unit);

/* Numbers that were taken for seconds, with nothing to say that they are. */
typedef struct TraceTimeRange {
    Time first;
    Time last;
    bool has_fractions;
    bool is_sparse; /* too few rows lie in that many seconds for the kind of file */
} TraceTimeRange;

/* Returns the cause and remedy if the times could equally be in another unit, and otherwise
 * NULL. */
const char *time_parser_check_unit(const TimeParser *parser, TraceTimeRange range);
