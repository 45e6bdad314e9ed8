#include "trace/layout/columns.h"

#include "base/words.h"

#include <stdlib.h>

enum { MAX_USUAL_NAMES = 16 };

/* The earlier name wins. */
static const char *const USUAL_NAMES[TRACE_COLUMNS][MAX_USUAL_NAMES] = {
    [COLUMN_TIME] = {"time", "timestamp", "ts", "op_time", "time_iso8601", "time_local", "datetime",
                     "date_time", "event_time", "start_time", "date"},
    [COLUMN_KEY] = {"key", "cache_key", "url", "request_uri", "uri", "url.original", "url.full",
                    "path", "object_id", "obj_id", "id"},
    [COLUMN_OPERATION] = {"op", "operation", "verb", "method", "request_method", "http_method",
                          "command", "cmd"},
    [COLUMN_SIZE] = {"size", "bytes", "body_bytes_sent", "bytes_sent", "object_size", "obj_size",
                     "value_size", "response_size", "content_length"},
    [COLUMN_COUNT] = {"count", "op_count", "repeat", "repeats"},
    [COLUMN_TTL] = {"ttl"},
    [COLUMN_SOURCE] = {"source", "tenant", "client", "client_id", "client_ip", "remote_addr"},
    [COLUMN_DURATION] = {"duration", "service_time", "seconds"},
};

static const struct {
    Time unit;
    const char *words[7];
} UNIT_WORDS[] = {
    {1, {"ns", "nsec", "nanos", "nanosecond", "nanoseconds"}},
    {1000, {"us", "µs", "usec", "micros", "microsecond", "microseconds"}},
    {1000000, {"ms", "msec", "millis", "millisecond", "milliseconds"}},
    {TIME_SECOND, {"s", "sec", "secs", "second", "seconds"}},
    {60 * TIME_SECOND, {"min", "mins", "minute", "minutes"}},
    {3600 * TIME_SECOND, {"h", "hr", "hrs", "hour", "hours"}},
    {86400 * TIME_SECOND, {"day", "days"}},
    {604800 * TIME_SECOND, {"week", "weeks"}},
};

Time column_word_unit(const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(UNIT_WORDS); i++)
        if (g_strv_contains(UNIT_WORDS[i].words, word))
            return UNIT_WORDS[i].unit;
    return 0;
}

char *column_normalize(const char *name)
{
    GString *words = g_string_new(NULL);
    for (const char *at = name; *at; at++) {
        if (g_ascii_ispunct(*at) || g_ascii_isspace(*at))
            continue;
        if (at == name || g_ascii_ispunct(at[-1]) || g_ascii_isspace(at[-1]) ||
            (g_ascii_isupper(*at) && g_ascii_islower(at[-1])))
            g_string_append_c(words, '_');
        g_string_append_c(words, g_ascii_tolower(*at));
    }
    return g_string_free(words, FALSE);
}

/* Returns the unit that ends a normalized name, or 0. It also removes the unit from the name,
 * unless that is the whole name. */
static Time strip_unit(char *words)
{
    char *last = strrchr(words, '_');
    const Time unit = last ? column_word_unit(last + 1) : 0;
    if (unit > 0 && last > words)
        *last = '\0';
    return unit;
}

Time column_named_unit(const char *name)
{
    /* nginx's $msec is in seconds, to the millisecond. */
    if (g_ascii_strcasecmp(name + strspn(name, "$"), "msec") == 0)
        return 0;
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *words = column_normalize(valid);
    /* In `hour_of_day` and `minutes_since_start`, the ending says what the count starts from. */
    g_auto(GStrv) parts = g_regex_split_simple(
        "_(?:of_(?:the_)?(?:hour|day|week|month|year)|since_[a-z]+|from_start|elapsed)$", words, 0,
        0);
    return parts[0] ? strip_unit(parts[0]) : 0;
}

/* Compares names without their underscores, as TimeStamp is the same as timestamp. */
static bool same_letters(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "_");
        b += strspn(b, "_");
        if (*a != *b || *a == '\0')
            return *a == *b;
    }
}

enum { UNUSUAL = NAME_MATCH_NONE * MAX_USUAL_NAMES };

/* Ranks a name for this column: a likelier name has a lower rank, and no match gives UNUSUAL. */
static int usual_rank(TraceColumn column, const char *name)
{
    const char *dot = strrchr(name, '.');
    g_autofree char *words = column_normalize(dot ? dot : name);
    const bool is_of_times =
        column == COLUMN_TIME || column == COLUMN_TTL || column == COLUMN_DURATION;
    NameMatch match =
        is_of_times && strip_unit(words) > 0 ? NAME_MATCH_WITH_UNIT : NAME_MATCH_WHOLE;
    if (g_str_equal(words, "_id"))
        match = dot ? NAME_MATCH_NONE : NAME_MATCH_AS_ID;
    else if (dot)
        match = NAME_MATCH_IN_PATH;
    /* A log shipper adds the path of the log itself. */
    if (g_str_has_suffix(name, "log.file.path"))
        return UNUSUAL;
    for (int i = 0; match != NAME_MATCH_NONE && USUAL_NAMES[column][i]; i++) {
        const char *usual = USUAL_NAMES[column][i];
        if (strchr(usual, '.') ? g_str_has_suffix(name, usual) : same_letters(words, usual))
            return (int)match * MAX_USUAL_NAMES + i;
    }
    return UNUSUAL;
}

NameMatch column_name_match_kind(TraceColumn column, const char *name)
{
    return (NameMatch)(usual_rank(column, name) / MAX_USUAL_NAMES);
}

bool columns_use_field(const ColumnMap *map, int field)
{
    for (size_t column = 0; column < TRACE_COLUMNS; column++)
        if (map->field[column] == field || map->joined[column] == field)
            return true;
    return false;
}

static int find_usual_field(const GPtrArray *names, TraceColumn column, ColumnMap *map)
{
    int best = NO_FIELD;
    int best_rank = UNUSUAL;
    bool is_tied = false;
    for (int i = 0; i < (int)names->len; i++) {
        const int rank = columns_use_field(map, i) ? UNUSUAL : usual_rank(column, names->pdata[i]);
        is_tied |= rank == best_rank && best != NO_FIELD;
        if (rank < best_rank) {
            is_tied = false;
            best = i;
            best_rank = rank;
        }
    }
    if (is_tied)
        map->duplicate = USUAL_NAMES[column][best_rank % MAX_USUAL_NAMES];
    return best;
}

/* Returns the number of a column that is given by number, counting from 1, or 0 for a name. */
static size_t column_number(const char *column)
{
    return column[strspn(column, "0123456789")] == '\0' ? strtoul(column, NULL, 10) : 0;
}

static bool is_none(const char *column)
{
    return column && g_ascii_strcasecmp(column, "none") == 0;
}

/* A header may be written as a comment. */
bool column_names_match(const char *written, const char *wanted)
{
    if (wanted[0] != '#')
        written += strspn(written, "# ");
    if (!g_utf8_validate(written, -1, NULL) || !g_utf8_validate(wanted, -1, NULL))
        return g_ascii_strcasecmp(written, wanted) == 0;
    g_autofree char *written_folded = g_utf8_casefold(written, -1);
    g_autofree char *wanted_folded = g_utf8_casefold(wanted, -1);
    return g_str_equal(written_folded, wanted_folded);
}

static int find_field(const GPtrArray *names, size_t derived, const char *column, ColumnMap *map)
{
    const size_t number = column_number(column);
    if (number > 0)
        return number <= names->len - derived ? (int)(derived + number) - 1 : NO_FIELD;
    int found = NO_FIELD;
    for (guint i = 0; i < names->len; i++) {
        if (!column_names_match(names->pdata[i], column))
            continue;
        map->duplicate = found != NO_FIELD ? column : map->duplicate;
        found = (int)i;
    }
    return found;
}

bool columns_are_numbered(const TraceSpec *spec)
{
    bool has_number = false;
    for (size_t i = 0; i < TRACE_COLUMNS; i++) {
        if (!spec->columns[i] || is_none(spec->columns[i]))
            continue;
        if (column_number(spec->columns[i]) == 0)
            return false;
        has_number = true;
    }
    return has_number;
}

bool columns_are_searched(const TraceSpec *spec)
{
    const char *key = spec->columns[COLUMN_KEY];
    return (!key || is_none(key)) && !columns_are_numbered(spec);
}

/* In a trace that has keys, `duration` is usually the observed latency, which includes waiting. It
 * is replayed as a service time only if the user asks for that. */
static bool is_looked_for(const TraceSpec *spec, TraceColumn column, const ColumnMap *map)
{
    return !spec->columns[column] && !(column == COLUMN_SOURCE && spec->draws_sources) &&
           !(column == COLUMN_DURATION && map->field[COLUMN_KEY] != NO_FIELD);
}

static void find_log_fields(LogColumn usual, const GPtrArray *names, TraceColumn column,
                            ColumnMap *map)
{
    if (usual.field)
        map->field[column] = find_field(names, 0, usual.field, map);
    if (usual.joined && map->field[column] != NO_FIELD)
        map->joined[column] = find_field(names, 0, usual.joined, map);
}

/* Only the columns that the scenario gives. */
static ColumnMap match_given(const TraceSpec *spec, size_t derived, const GPtrArray *names)
{
    ColumnMap map = {0};
    for (size_t column = 0; column < TRACE_COLUMNS; column++) {
        const char *given = is_none(spec->columns[column]) ? NULL : spec->columns[column];
        map.field[column] = given ? find_field(names, derived, given, &map) : NO_FIELD;
        map.joined[column] = NO_FIELD;
        if (given && map.field[column] == NO_FIELD)
            map.missing = given;
    }
    return map;
}

ColumnMap columns_match(const TraceSpec *spec, const LogFormat *log, const GPtrArray *names)
{
    ColumnMap map = match_given(spec, log ? log->derived : 0, names);
    for (TraceColumn column = 0; column < TRACE_COLUMNS; column++) {
        if (is_looked_for(spec, column, &map) && log)
            find_log_fields(log->columns[column], names, column, &map);
        else if (is_looked_for(spec, column, &map) && columns_are_searched(spec))
            map.field[column] = find_usual_field(names, column, &map);
        map.found += map.field[column] != NO_FIELD;
    }
    if (!map.missing && map.field[COLUMN_KEY] == NO_FIELD && map.field[COLUMN_TIME] == NO_FIELD &&
        map.field[COLUMN_DURATION] == NO_FIELD)
        map.missing = COLUMN_SETTINGS[COLUMN_KEY].name;
    return map;
}

char *columns_list_unused(const ColumnMap *map, const LogFormat *log, const GPtrArray *names)
{
    enum { MAX_LISTED = 12 };
    g_autoptr(GPtrArray) unused = g_ptr_array_new_with_free_func(g_free);
    size_t unlisted = 0;
    for (guint i = log ? (guint)log->derived : 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        /* An HTTP log's method and URL are derived from its request. */
        if (columns_use_field(map, (int)i) || !*name ||
            (log && log->is_http && g_str_equal(name, "request")))
            continue;
        if (unused->len < MAX_LISTED)
            g_ptr_array_add(unused, g_strdup_printf("'%.40s'", name));
        else
            unlisted++;
    }
    if (unlisted > 0)
        g_ptr_array_add(unused, g_strdup_printf("%zu more", unlisted));
    return unused->len > 0 ? words_join(unused, "and") : NULL;
}
