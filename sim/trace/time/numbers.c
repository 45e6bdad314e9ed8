#include "trace/time/numbers.h"

bool has_ambiguous_mark(Text text, char mark)
{
    Decimal number;
    return read_decimal(text, &number) == text_end(text) &&
           might_group_thousands(text, number, mark);
}

const char AMBIGUOUS_COMMA[] =
    "may have a decimal comma or a thousands separator; write it with a point, or none";

bool parse_exponent(Text text, Time unit, Time *time)
{
    g_autofree char *copy = g_strdelimit(g_strndup(text.start, text.length), ",", '.');
    char *end = NULL;
    *time = time_round(g_ascii_strtod(copy, &end) * (double)unit);
    return end == copy + text.length;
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
    Decimal number;
    const bool is_plain = read_decimal(text, &number) == text_end(text);
    if (is_plain && might_group_thousands(text, number, ','))
        return AMBIGUOUS_COMMA;
    if (is_plain)
        *duration = in_nanoseconds(number, unit);
    else if (!(text_starts_with_digit(text) && parse_exponent(text, unit, duration)) &&
             !parse_with_unit(text, duration))
        return "is not a length of time; write a number that is not negative, as in 0.25 or 250ms";
    return NULL;
}
