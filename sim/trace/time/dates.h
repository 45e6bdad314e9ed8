/* Parses calendar dates and times of day with strptime, in the user's format or in one of the
 * common ones. This is the part of time_parse that handles what is not a plain number. */
#pragma once

#include "trace/time/times.h"

#define MINUTE (60 * TIME_SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

/* The length of a time of day that is written as HHMMSS. */
enum { CLOCK_DIGITS = 6 };

/* The cause and remedy for a text that is neither a number nor a date. */
extern const char NOT_A_TIME[];

/* Returns the precision of the dates that a strptime format reads. */
Time date_format_step(const char *format);

/* Returns NULL on success, and otherwise the cause and remedy, as time_parse does. */
const char *date_parse(TimeParser *parser, Text text, Time *time);
