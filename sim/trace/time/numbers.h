/* Parses decimal numbers as lengths of time. Plain decimals use integer arithmetic, because a
 * double cannot hold the nanoseconds of a time since 1970. The decimal mark may be a point or a
 * comma. The functions that run for every row are inline. */
#pragma once

#include "trace/input.h"
#include "workload/trace_spec.h"

static inline bool is_decimal_mark(char c)
{
    return c == '.' || c == ',';
}

/* Adds the digits at `at` as a fraction of `unit`, and returns what follows them. */
static inline const char *add_fraction(const char *at, const char *end, Time unit, Time *time)
{
    for (; at < end && g_ascii_isdigit(*at); at++) {
        unit /= 10;
        *time = time_add(*time, (*at - '0') * unit);
    }
    return at;
}

typedef struct Decimal {
    uint64_t whole; /* UINT64_MAX if it is larger */
    Text fraction;  /* its digits */
} Decimal;

/* Reads digits and any fraction, and returns what follows them. */
static inline const char *read_decimal(Text text, Decimal *number)
{
    const char *at = text.start;
    const char *end = text_end(text);
    uint64_t whole = 0;
    bool overflows = false;
    for (; at < end && (unsigned char)(*at - '0') <= 9; at++) {
        overflows |= __builtin_mul_overflow(whole, 10, &whole);
        overflows |= __builtin_add_overflow(whole, (uint64_t)(*at - '0'), &whole);
    }
    *number = (Decimal){overflows ? UINT64_MAX : whole, {at, 0}};
    if (at == end || at == text.start || !is_decimal_mark(*at))
        return at;
    const char *digits = ++at;
    while (at < end && (unsigned char)(*at - '0') <= 9)
        at++;
    number->fraction = text_between(digits, at);
    return at;
}

/* Returns TIME_NEVER if the result is too large. */
static inline Time in_nanoseconds(Decimal number, Time unit)
{
    Time time = 0;
    if (__builtin_mul_overflow(number.whole, unit, &time))
        return TIME_NEVER;
    add_fraction(number.fraction.start, text_end(number.fraction), unit, &time);
    return time;
}

/* Whether the mark could be a thousands separator, as in 1,234. */
static inline bool might_group_thousands(Text text, Decimal number, char mark)
{
    return number.fraction.length == 3 && number.fraction.start[-1] == mark && text.length <= 7 &&
           text.start[0] != '0';
}

/* Whether the text is a number such as 1,234, in which `mark` could be either a decimal mark or a
 * thousands separator. */
bool has_ambiguous_mark(Text text, char mark);

/* The cause and remedy for such a number with a comma. */
extern const char AMBIGUOUS_COMMA[];

/* Parses scientific notation such as 1.5e3, which spreadsheets write. The time is TIME_NEVER if it
 * is too large. */
bool parse_exponent(Text text, Time unit, Time *time);

/* Parses a number in `unit`, or one that has its own unit, such as 5ms. Returns NULL on success,
 * and otherwise the cause and remedy, which follow the text in a message. */
const char *duration_parse(Time unit, Text text, Time *duration);
