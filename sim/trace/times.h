/* The times in a file: numbers in some unit, or dates. */
#pragma once

#include "trace/input.h"
#include "workload/trace_spec.h"

typedef struct TimeParser {
    Time unit;
    bool is_unit_stated;
    bool may_name_interval; /* a column called `hour` may hold each hour's start, in any spelling */
    char *format;           /* for strptime, or NULL to try the usual spellings */
    GTimeZone *zone;        /* of dates without one, or NULL */

    /* What the times so far have shown: */
    const char *spelling; /* of those that are not plain numbers in `unit`, or NULL */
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

/* Whether what was parsed is a date, or a recent time since 1970, and so no length of time. */
bool time_is_instant(const TimeParser *parser, Time time);

/* Whether it is as 12:00:00 or 120000, without a day. */
bool time_is_clock(Text text);

/* The same as time_parse for a length of time: a number in `unit`, or one with its own, as 5ms. */
const char *duration_parse(Time unit, Text text, Time *duration);

/* Whether it is a number such as 1,234 with this mark, and the cause and remedy for a comma. */
bool has_ambiguous_mark(Text text, char mark);
extern const char AMBIGUOUS_COMMA[];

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

/* The cause and remedy if the times could as well be in another unit, and otherwise NULL. */
const char *time_parser_doubt(const TimeParser *parser, TraceTimeRange range);
