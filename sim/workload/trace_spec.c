#include "workload/trace_spec.h"

#include "request/frame.h"

#include <inttypes.h>
#include <string.h>

const char *const TRACE_FORMATS[] = {
    "auto",       "csv",           "keys",    "jsonl",          "access-log", "alb",
    "cloudfront", "redis-monitor", "twitter", "oracle-general", NULL};
static const char *const HEADERS[] = {"auto", "true", "false", NULL};
static const char *const FILL_RULES[] = {"auto", "after-read", "none", NULL};

static bool read_time_unit(Reader *reader, const Setting *setting, const Value *value, void *field)
{
    Setting row = *setting;
    row.type = &TYPE_TIME;
    const char *one = arena_printf(reader->arena, "1%s", value->text);
    if (g_ascii_isalpha(value->text[0]) && !unit_parse(UNIT_SECONDS, one, &(double){0}))
        value = value_text(reader->arena, value->at, one);
    return setting_read(reader, &row, value, field);
}

const SettingType TYPE_TIME_UNIT = {.name = "time", .size = sizeof(Time), .read = read_time_unit};

static bool read_time_zone(Reader *reader, const Setting *setting, const Value *value, void *field)
{
    /* GLib would also take the path of any file. */
    const bool is_name = !g_path_is_absolute(value->text) && !strchr(value->text, '.');
    g_autoptr(GTimeZone) zone = is_name ? g_time_zone_new_identifier(value->text) : NULL;
    *(const char **)field = value->text;
    return zone || reader_fail(reader, value->at,
                               "%s: '%.80s' is no time zone that this system knows; write one such "
                               "as Europe/Berlin, UTC or +02:00",
                               setting->name, value_describe(reader->arena, value));
}

const SettingType TYPE_TIME_ZONE = {.name = "text", .size = sizeof(char *), .read = read_time_zone};

/* The first members of a row, for an element of an array of pointers. */
#define ELEMENT(index, name_, type_)                                                               \
    .name = (name_), .type = &(type_), .offset = (index) * sizeof(void *)

const Setting COLUMN_SETTINGS[] = {
    {ELEMENT(COLUMN_TIME, "time", TYPE_TEXT),
     .help = "Numbers or dates. Without it, rows are played at `rate`."},
    {ELEMENT(COLUMN_KEY, "key", TYPE_TEXT),
     .help = "Numbers or any text. Without it, keys are drawn from the workload's `keys`."},
    {ELEMENT(COLUMN_OPERATION, "op", TYPE_TEXT), .help = "Without it, all are reads."},
    {ELEMENT(COLUMN_SIZE, "size", TYPE_TEXT), .help = "In bytes. Without it, `keys.size`."},
    {ELEMENT(COLUMN_COUNT, "count", TYPE_TEXT), .help = "How many requests the row stands for."},
    {ELEMENT(COLUMN_TTL, "ttl", TYPE_TEXT),
     .help = "The seconds that a cache keeps the value fresh, unless its own `ttl` is shorter."},
    {ELEMENT(COLUMN_SOURCE, "source", TYPE_TEXT),
     .help = "The client or tenant that sent the request, in place of `sources`."},
    {ELEMENT(COLUMN_DURATION, "duration", TYPE_TEXT),
     .help = "The request's service time at the first tier, in place of that tier's own."},
    {0},
};

static const Setting OPERATION_SETTINGS[] = {
    {ELEMENT(OPERATION_READ, "read", TYPE_VALUE), .help = "A list of words that mean a read."},
    {ELEMENT(OPERATION_WRITE, "write", TYPE_VALUE), .help = "Those that mean a write."},
    {ELEMENT(OPERATION_DELETE, "delete", TYPE_VALUE), .help = "Those that mean a delete."},
    {ELEMENT(OPERATION_SKIP, "skip", TYPE_VALUE), .help = "Those whose rows are not played."},
    {0},
};

const Setting TRACE_SETTINGS[] = {
    {SETTING(TraceSpec, file, "file", TYPE_TEXT), .traits = SETTING_REQUIRED,
     .help = "Its path from the scenario's folder, or `-` for standard input. It may be compressed "
             "with gzip, zstd, xz or bzip2."},
    {SETTING(TraceSpec, format, "format", TYPE_CHOICE), .default_text = "auto",
     .choices = TRACE_FORMATS,
     .help = "`auto` goes by the first lines, or by `oracleGeneral` in the file's name. It never "
             "takes `keys` or `twitter`."},
    {SETTING(TraceSpec, columns, "columns", TYPE_GROUP), .group = COLUMN_SETTINGS,
     .help = "Each by its name, by its number from 1, or `none` to leave it. The rest are found by "
             "their usual names, unless a `csv` or `jsonl` file's `key` is given."},
    {SETTING(TraceSpec, header, "header", TYPE_CHOICE), .default_text = "auto", .choices = HEADERS,
     .help = "For `csv` with numbered columns: whether a header comes before the rows. In a single "
             "column of keys, `true` also makes any later line like it a key."},
    {SETTING(TraceSpec, delimiter, "delimiter", TYPE_TEXT),
     .help = "For `csv`: one character. Without it, a tab, semicolon, comma, bar or spaces. For "
             "`keys`, `none` confirms that each whole line is a key."},
    TIME_SETTINGS(TraceSpec),
    {SETTING(TraceSpec, duration_unit, "duration_unit", TYPE_TIME_UNIT), .traits = SETTING_POSITIVE,
     .help = "The unit of the `duration` column. Without it, the unit in its name, or seconds."},
    {SETTING(TraceSpec, operations, "operations", TYPE_GROUP), .group = OPERATION_SETTINGS,
     .help = "Words of the `op` column, on top of the usual ones of memcached, Redis, HTTP and "
             "SQL."},
    {SETTING(TraceSpec, fills, "fills", TYPE_CHOICE), .default_text = "auto", .choices = FILL_RULES,
     .help = "Which sets are the client's fills of the cache, and are not played as writes. `auto` "
             "takes those that follow a miss in a `twitter` or `redis-monitor` log. `after-read` "
             "takes any that follows a read of its key."},
    {SETTING(TraceSpec, skip_bad_rows, "skip_bad_rows", TYPE_BOOL), .default_text = "false",
     .help = "Counts the rows that cannot be read, and goes on."},
    {SETTING(TraceSpec, reorder, "reorder", TYPE_COUNT), .default_text = "100k", .min = 1,
     .max = 1e7, .help = "A row may come this many rows later than its time says."},
    {SETTING(TraceSpec, speed, "speed", TYPE_FACTOR), .default_text = "1x", .min = 1e-6,
     .help = "How much faster than it was recorded the trace is played."},
    {SETTING(TraceSpec, spread, "spread", TYPE_TIME), .default_text = "0s",
     .help = "Rows with equal times are spread over this much of the trace's time, in order and "
             "at random. For times that are rounded, as to `1s`."},
    {0},
};

static void check_delimiter(Reader *reader, const Value *map, const TraceSpec *spec)
{
    const char *delimiter = spec->delimiter;
    if (delimiter && spec->format == TRACE_KEYS && g_ascii_strcasecmp(delimiter, "none") != 0)
        reader_fail(reader, value_locate(map, "delimiter"),
                    "'format: keys' takes each whole line; to split it, name the key in 'columns'");
    if (delimiter && spec->format != TRACE_KEYS &&
        (strlen(delimiter) != 1 || strpbrk(delimiter, "\"\r\n")))
        reader_fail(reader, value_locate(map, "delimiter"),
                    "'%s' cannot separate fields; give one character, such as \";\" or \"\\t\"",
                    delimiter);
}

static void check_column_numbers(Reader *reader, const Value *map, const TraceSpec *spec)
{
    for (const Setting *row = COLUMN_SETTINGS; row->name; row++) {
        const char *column = spec->columns[row - COLUMN_SETTINGS];
        if (column && column[strspn(column, "0")] == '\0')
            reader_fail(reader, value_locate(value_get(map, "columns"), row->name),
                        "there is no column '%s'; give a name, or a number from 1", column);
    }
}

static bool read_trace(Reader *reader, const Setting *setting, const Value *value, void *field)
{
    const size_t failures = reader->failures;
    TraceSpec *spec = field;
    if (!settings_read_group(reader, setting, value, field))
        return false;
    if (spec->format == TRACE_AUTO && strstr(spec->file, "oracleGeneral"))
        spec->format = TRACE_ORACLE;
    /* A list of keys with columns is a table, and has no header. */
    if (spec->format == TRACE_KEYS && value_get(value, "columns")) {
        spec->format = TRACE_CSV;
        spec->header = spec->header == HEADER_AUTO ? HEADER_ABSENT : spec->header;
    }
    if (spec->times.format)
        settings_forbid(reader, value, "time_unit", "with 'time_format'");
    check_delimiter(reader, value, spec);
    check_column_numbers(reader, value, spec);
    return reader->failures == failures;
}

const SettingType TYPE_TRACE = {.name = "map", .size = sizeof(TraceSpec), .read = read_trace};

static void forbid_all(Reader *reader, const Value *map, const char *const *names,
                       const char *condition)
{
    for (; *names; names++)
        settings_forbid(reader, map, *names, condition);
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

bool trace_check_settings(Reader *reader, const Value *map, const TraceSpec *spec)
{
    const size_t failures = reader->failures;
    const TraceFormat format = spec->survey.format;
    const char *in_format = arena_printf(reader->arena, "with 'format: %s'", TRACE_FORMATS[format]);
    if (format != TRACE_CSV)
        settings_forbid(reader, map, "header", in_format);
    if (format != TRACE_CSV && format != TRACE_KEYS)
        settings_forbid(reader, map, "delimiter", in_format);
    if (format == TRACE_TWITTER || format == TRACE_REDIS_MONITOR || format == TRACE_ORACLE)
        forbid_all(reader, map, NAMES("time_unit", "time_format"), in_format);
    else if (!spec->survey.has_numeric_times)
        settings_forbid(reader, map, "time_unit", "unless the times are numbers");
    if (!spec->survey.has_local_dates)
        settings_forbid(reader, map, "time_zone", "unless the times are dates without a zone");
    if (format == TRACE_ORACLE)
        forbid_all(reader, map, NAMES("columns", "skip_bad_rows"), in_format);

    const bool *has = spec->survey.has;
    if (!has[COLUMN_TIME])
        forbid_all(reader, map, NAMES("speed", "spread", "reorder", "time_format"),
                   "in a trace without times");
    if (!has[COLUMN_OPERATION])
        forbid_all(reader, map, NAMES("operations", "fills"), "in a trace without an 'op' column");
    if (!has[COLUMN_KEY])
        settings_forbid(reader, map, "fills", "in a trace without keys");
    if (!has[COLUMN_DURATION])
        settings_forbid(reader, map, "duration_unit", "in a trace without a 'duration' column");
    return reader->failures == failures;
}

/* Begins a sentence with "3 rows" or "1 row", unless there are none. */
static bool add_count(GString *text, uint64_t count, const char *noun)
{
    if (count > 0)
        g_string_append_printf(text, " %" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
    return count > 0;
}

char *trace_omissions_describe(const TraceOmissions *omissions)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (add_count(text, omissions->empty_records, "record"))
        g_string_append(text, " of size 0 skipped, as the format asks.");
    if (add_count(text, omissions->not_requests, "row"))
        g_string_append(text, " skipped as no request for a key.");
    if (add_count(text, omissions->fills, "set"))
        g_string_append(text, " taken as the client's fill after a miss, and not as a write.");
    if (add_count(text, omissions->invalidations, "delete"))
        g_string_append(text, " at the cache played as the write that invalidated the key.");
    if (add_count(text, omissions->lone_expiries, "EXPIRE command"))
        g_string_append(text, " not played until the key's next read, as no request for the key "
                              "came just before; a cached value keeps its old TTL until then.");
    if (add_count(text, omissions->doubtful_writes, "set"))
        g_string_append(text, " after a read of an unexpired key played as a write; if the server "
                              "evicts keys, set 'fills: after-read'.");
    if (add_count(text, omissions->bad_rows, "bad row"))
        g_string_append_printf(text, " skipped. The first is %s.", omissions->first_bad_row);
    return text->len > 0 ? g_strdup(text->str + 1) : NULL;
}

Time trace_length(const TraceSpec *spec, double rate)
{
    enum { MICROSECOND = 1000 };
    const TraceSurvey *survey = &spec->survey;
    Time length = 0;
    if (survey->has[COLUMN_TIME])
        length = MAX(trace_offset(spec, time_add(survey->last, MAX(survey->tick, spec->spread))),
                     time_add(trace_offset(spec, survey->last), 1));
    else
        length = time_round((double)survey->requests / rate * (double)TIME_SECOND);
    return time_add(MAX(length, 1), MICROSECOND - 1) / MICROSECOND * MICROSECOND;
}

double trace_requests_per_tick(const TraceSurvey *survey)
{
    const double ticks = (double)(survey->last - survey->first) / (double)survey->tick + 1;
    return (double)survey->requests / ticks;
}
