/* The types that settings of any component can have. */
#include "schema/setting.h"

#include <math.h>

/* Up to here a double holds every whole number. */
static const double MAX_WHOLE = 0x1p53;
static const double MAX_REAL = 1e12;

static int find_word(const char *const *words, const Value *value)
{
    for (int i = 0; words[i]; i++)
        if (g_ascii_strcasecmp(words[i], value->text) == 0)
            return i;
    return -1;
}

static bool means_unlimited(const Setting *setting, const Value *value)
{
    static const char *const words[] = {"unlimited", "none", "never", NULL};
    return setting->traits & SETTING_UNLIMITED && find_word(words, value) >= 0;
}

static bool check_range(Reader *reader, const Setting *setting, const Value *value, double number,
                        double type_max)
{
    const Unit unit = setting->type->unit;
    const double max = setting->max > 0 ? setting->max : type_max;
    if (number <= 0 && setting->traits & SETTING_POSITIVE)
        return reader_fail(reader, value->at, "%s: '%s' is too small; it must be above zero",
                           setting->name, value->text);
    if (number < setting->min)
        return reader_fail(reader, value->at, "%s: '%s' is too small; the least is %s",
                           setting->name, value->text, unit_format(unit, setting->min).text);
    if (number > max)
        return reader_fail(reader, value->at, "%s: '%s' is too large; the most is %s",
                           setting->name, value->text, unit_format(unit, max).text);
    return true;
}

static bool read_quantity(Reader *reader, const Setting *setting, const Value *value,
                          double type_max, double *number)
{
    const Unit unit = setting->type->unit;
    const char *cause =
        value->kind == VALUE_TEXT ? unit_parse(unit, value->text, number) : "is not a single value";
    if (cause)
        return reader_fail(reader, value->at, "%s: '%.80s' %s; write %s", setting->name,
                           value_describe(reader->arena, value), cause, unit_example(unit));
    return check_range(reader, setting, value, *number, type_max);
}

static bool read_time(Reader *reader, const Setting *setting, const Value *value, void *field)
{
    int64_t *nanoseconds = field;
    double seconds = 0;
    if (means_unlimited(setting, value)) {
        *nanoseconds = INT64_MAX;
        return true;
    }
    if (!read_quantity(reader, setting, value, LONGEST_SECONDS, &seconds))
        return false;
    *nanoseconds = llround(seconds * 1e9);
    return seconds * 1e9 > 1 - 1e-9 || seconds == 0 ||
           reader_fail(reader, value->at, "%s: '%s' is below the clock's step; use at least 1ns",
                       setting->name, value->text);
}

static bool read_whole(Reader *reader, const Setting *setting, const Value *value, void *field)
{
    uint64_t *whole = field;
    double number = 0;
    if (means_unlimited(setting, value)) {
        *whole = UNLIMITED;
        return true;
    }
    if (!read_quantity(reader, setting, value, MAX_WHOLE, &number))
        return false;
    if (number >= 1 && number < 1000 && g_str_has_suffix(value->text, ".000"))
        return reader_fail(reader, value->at,
                           "%s: '%s' could be %.0f or %.0f000; write one of those", setting->name,
                           value->text, number, number);
    /* Plain digits are read again, as a seed can have more of them than a double. */
    guint64 exact = 0;
    const bool plain = g_ascii_string_to_unsigned(value->text, 10, 0, G_MAXUINT64, &exact, NULL);
    *whole = plain ? exact : (uint64_t)round(number);
    return setting->type->unit == UNIT_BYTES || fabs(number - round(number)) <= number * 1e-14 ||
           reader_fail(reader, value->at, "%s: '%s' has a fraction; write %s", setting->name,
                       value->text, unit_example(UNIT_COUNT));
}

static bool read_real(Reader *reader, const Setting *setting, const Value *value, void *field)
{
    if (means_unlimited(setting, value)) {
        *(double *)field = INFINITY;
        return true;
    }
    const double max = setting->type->unit == UNIT_SHARE ? 1 : MAX_REAL;
    return read_quantity(reader, setting, value, max, field);
}

static bool read_bool(Reader *reader, const Setting *setting, const Value *value, void *field)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", NULL};
    const int index = find_word(words, value);
    *(bool *)field = index % 2 == 1;
    return index >= 0 ||
           reader_fail(reader, value->at, "%s: '%.80s' is not a yes or no; write true or false",
                       setting->name, value_describe(reader->arena, value));
}

static bool read_choice(Reader *reader, const Setting *setting, const Value *value, void *field)
{
    const int index = find_word(setting->choices, value);
    if (index >= 0) {
        *(int *)field = index;
        return true;
    }
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const char *const *choice = setting->choices; *choice; choice++)
        g_ptr_array_add(known, (gpointer)*choice);
    return reader_unknown(reader, value->at, setting->name, value_describe(reader->arena, value),
                          known);
}

static bool read_text(Reader *reader, const Setting *setting, const Value *value, void *field)
{
    *(const char **)field = value->text;
    return value->kind == VALUE_TEXT ||
           reader_fail(reader, value->at, "'%s' takes text; put it in quotes", setting->name);
}

static bool read_value(Reader *reader, const Setting *setting, const Value *value, void *field)
{
    (void)reader, (void)setting;
    *(const Value **)field = value;
    return true;
}

static bool blend_real(void *field, const void *from, const void *to, double progress)
{
    const double start = *(const double *)from;
    const double end = *(const double *)to;
    *(double *)field = start + (end - start) * progress;
    return isfinite(start) && isfinite(end);
}

/* This serves times too. They are never negative, and "unlimited" is at least INT64_MAX for both
 * times and counts. */
static bool blend_whole(void *field, const void *from, const void *to, double progress)
{
    const uint64_t start = *(const uint64_t *)from;
    const uint64_t end = *(const uint64_t *)to;
    if (start >= INT64_MAX || end >= INT64_MAX)
        return false;
    *(uint64_t *)field = (uint64_t)round((double)start + ((double)end - (double)start) * progress);
    return true;
}

const SettingType TYPE_TIME = {"time", sizeof(int64_t), UNIT_SECONDS, read_time, blend_whole};
const SettingType TYPE_COUNT = {"count", sizeof(uint64_t), UNIT_COUNT, read_whole, blend_whole};
const SettingType TYPE_BYTES = {"size", sizeof(uint64_t), UNIT_BYTES, read_whole, blend_whole};
const SettingType TYPE_RATE = {"rate", sizeof(double), UNIT_RATE, read_real, blend_real};
const SettingType TYPE_SHARE = {"share", sizeof(double), UNIT_SHARE, read_real, blend_real};
const SettingType TYPE_FACTOR = {"factor", sizeof(double), UNIT_FACTOR, read_real, blend_real};
const SettingType TYPE_NUMBER = {"number", sizeof(double), UNIT_NUMBER, read_real, blend_real};
const SettingType TYPE_BOOL = {.name = "true or false", .size = sizeof(bool), .read = read_bool};
const SettingType TYPE_CHOICE = {.name = "choice", .size = sizeof(int), .read = read_choice};
const SettingType TYPE_TEXT = {.name = "text", .size = sizeof(char *), .read = read_text};
const SettingType TYPE_VALUE = {.name = "", .size = sizeof(Value *), .read = read_value};
const SettingType TYPE_GROUP = {.name = "map", .read = settings_read_group};
