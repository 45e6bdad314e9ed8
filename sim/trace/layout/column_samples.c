#include "trace/layout/column_samples.h"

#include "keys/key_text.h"
#include "request/request.h"
#include "trace/operations.h"

#include <xxhash.h>

static void add_time(FieldSample *sample, Text value, const TimeSpec *times)
{
    g_auto(TimeParser) parser;
    time_parser_open(&parser, &(TimeSpec){.format = times->format}, 0);
    Time time = 0;
    sample->are_times = !time_parse(&parser, value, &time);
    sample->are_instants &= sample->are_times && time_is_instant(&parser, time);
    sample->goes_back |= time < sample->last_time;
    sample->last_time = time;
}

static void add_present_value(FieldSample *sample, Text value, const TimeSpec *times)
{
    if (!sample->distinct) {
        sample->distinct = g_hash_table_new(NULL, NULL);
        sample->are_urls = sample->are_times = sample->are_instants = true;
    }
    sample->repeats += !g_hash_table_add(sample->distinct,
                                         GSIZE_TO_POINTER(XXH3_64bits(value.start, value.length)));
    sample->are_urls &= text_starts_with(value, "/") || text_starts_with(value, "http");
    if (sample->are_times)
        add_time(sample, value, times);
}

void field_sample_clear(FieldSample *sample)
{
    g_clear_pointer(&sample->distinct, g_hash_table_unref);
    *sample = (FieldSample){0};
}

static size_t count_distinct(const FieldSample *sample)
{
    return sample->distinct ? g_hash_table_size(sample->distinct) : 0;
}

void field_sample_add(FieldSample *sample, Text value, const TimeSpec *times,
                      const GArray *operations)
{
    if (sample->values++ == 0)
        sample->counts_up = sample->are_operations = sample->are_clocks = true;
    if (!text_is_absent(value))
        add_present_value(sample, value, times);
    uint64_t number = 0;
    sample->counts_up &= digits_parse(value.start, value.length, &number) &&
                         (sample->values == 1 || number > sample->last_number);
    sample->last_number = number;
    const OperationWord *word = sample->are_operations ? operations_find(operations, value) : NULL;
    sample->are_operations = word != NULL;
    sample->has_changes |= word && word->operation != OPERATION_READ;
    sample->are_clocks &= time_is_clock(value);
}

static int find_unused(const GPtrArray *names, const char *name, const ColumnMap *map)
{
    for (int i = 0; i < (int)names->len; i++)
        if (!columns_use_field(map, i) && column_names_match(names->pdata[i], name))
            return i;
    return NO_FIELD;
}

/* If the key is an `id` field that hardly ever repeats, returns an unused field that does repeat,
 * and otherwise NO_FIELD. A few repeats are allowed, because a retried request may keep its id. */
static int find_likelier_key(const GPtrArray *names, const FieldSample *samples,
                             const ColumnMap *map)
{
    enum { VALUES_PER_RETRY = 10 };
    const int key = map->field[COLUMN_KEY];
    if (key == NO_FIELD ||
        column_name_match_kind(COLUMN_KEY, names->pdata[key]) != NAME_MATCH_AS_ID ||
        samples[key].values <= 2 || samples[key].repeats * VALUES_PER_RETRY > samples[key].values)
        return NO_FIELD;
    for (int i = 0; i < (int)names->len; i++)
        if (!columns_use_field(map, i) && samples[i].repeats > 0)
            return i;
    return NO_FIELD;
}

bool columns_id_is_ambiguous(const TraceSpec *spec, const GPtrArray *names,
                             const FieldSample *samples, const ColumnMap *map)
{
    return columns_are_searched(spec) && find_likelier_key(names, samples, map) != NO_FIELD;
}

/* An `id` is as often the number of a row or a request as it is a key. */
static bool check_id(const GPtrArray *names, const FieldSample *samples, InputFile *input,
                     const ColumnMap *map)
{
    const int key = map->field[COLUMN_KEY];
    if (key == NO_FIELD)
        return true;
    const char *key_name = names->pdata[key];
    const int id = find_unused(names, "id", map);
    if (id != NO_FIELD && !samples[id].counts_up && !column_names_match(key_name, "key"))
        return input_fail(input, NULL,
                          "either 'id' or '%.40s' could be the key; name the key and the other "
                          "columns in 'columns'",
                          key_name);
    g_autofree char *unused = columns_list_unused(map, NULL, names);
    if (column_names_match(key_name, "id") && samples[key].counts_up && samples[key].values > 2 &&
        unused)
        return input_fail(input, NULL,
                          "'id' counts up as a row's number does, so the key could be among %s; "
                          "name the key and the other columns in 'columns'",
                          unused);
    if (find_likelier_key(names, samples, map) != NO_FIELD)
        return input_fail(input, NULL,
                          "'%.40s' hardly ever repeats, as if it named each request, so the key "
                          "could be among %s; "
                          "name the key and the other columns in 'columns'",
                          key_name, unused);
    return true;
}

/* A `path` that never changes may be that of the log itself. */
static bool check_path(const GPtrArray *names, const FieldSample *samples, InputFile *input,
                       const ColumnMap *map)
{
    const int key = map->field[COLUMN_KEY];
    if (key == NO_FIELD || count_distinct(&samples[key]) != 1)
        return true;
    g_autofree char *words = column_normalize(names->pdata[key]);
    if (!g_str_has_suffix(words, "_path"))
        return true;
    for (int i = 0; i < (int)names->len; i++)
        if (!columns_use_field(map, i) && samples[i].are_urls && count_distinct(&samples[i]) > 1)
            return input_fail(input, NULL,
                              "either '%.40s' or '%.40s' could be the key; name the key and the "
                              "other columns in 'columns'",
                              (const char *)names->pdata[key], (const char *)names->pdata[i]);
    return true;
}

/* Whether a field is as likely to hold the arrival times as the one that was chosen by name. */
static bool could_be_arrival_time(const char *name, const FieldSample *sample,
                                  const FieldSample *chosen)
{
    const NameMatch match = column_name_match_kind(COLUMN_TIME, name);
    const bool is_in_better_order = chosen->goes_back && !sample->goes_back;
    if (!sample->are_times)
        return false;
    if (match == NAME_MATCH_NONE)
        return sample->are_instants && is_in_better_order;
    return sample->are_instants || is_in_better_order || match == NAME_MATCH_WHOLE;
}

/* A `time` of small numbers is as often a latency as it is an arrival. */
static bool check_time(const GPtrArray *names, const FieldSample *samples, InputFile *input,
                       const ColumnMap *map)
{
    const int time = map->field[COLUMN_TIME];
    if (time == NO_FIELD || map->joined[COLUMN_TIME] != NO_FIELD || samples[time].are_instants)
        return true;
    for (int i = 0; i < (int)names->len; i++)
        if (!columns_use_field(map, i) &&
            could_be_arrival_time(names->pdata[i], &samples[i], &samples[time]))
            return input_fail(
                input, NULL,
                "either '%.40s' or '%.40s' could be the time of arrival; say which, as in "
                "'columns: {time: NAME}'",
                (const char *)names->pdata[time], (const char *)names->pdata[i]);
    return true;
}

bool columns_resolve(const TraceSpec *spec, const GPtrArray *names, const FieldSample *samples,
                     InputFile *input, ColumnMap *map)
{
    const int time = map->field[COLUMN_TIME];
    const int date = find_unused(names, "date", map);
    const bool has_room_for_day = !spec->times.format || strstr(spec->times.format, "%d");
    if (time != NO_FIELD && date != NO_FIELD && samples[time].are_clocks && has_room_for_day &&
        spec->times.unit == 0) {
        map->field[COLUMN_TIME] = date;
        map->joined[COLUMN_TIME] = time;
    }
    if (!columns_are_searched(spec))
        return true;
    for (int i = 0; i < (int)names->len && !spec->columns[COLUMN_OPERATION]; i++)
        if (map->field[COLUMN_OPERATION] == NO_FIELD && !columns_use_field(map, i) &&
            samples[i].are_operations && samples[i].has_changes)
            map->field[COLUMN_OPERATION] = i;
    return (spec->columns[COLUMN_TIME] || check_time(names, samples, input, map)) &&
           check_id(names, samples, input, map) && check_path(names, samples, input, map);
}
