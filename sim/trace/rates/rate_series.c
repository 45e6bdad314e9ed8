#include "trace/rates/rate_series.h"

#include "base/words.h"
#include "trace/layout/columns.h"
#include "trace/time/numbers.h"

#include <math.h>

enum { MAX_SAMPLES = 10000000, MAX_TITLE_ROWS = 100, MAX_LISTED = 12 };

/* Returns a list of all the names except one, in quotes, or NULL if there are no others. */
static char *list_names(const GPtrArray *names, guint left_out)
{
    g_autoptr(GPtrArray) listed = g_ptr_array_new_with_free_func(g_free);
    guint i = 0;
    for (; i < names->len && listed->len < MAX_LISTED; i++)
        if (i != left_out)
            g_ptr_array_add(listed, g_strdup_printf("'%.100s'", (const char *)names->pdata[i]));
    if (i < names->len)
        g_ptr_array_add(listed, g_strdup("others"));
    return listed->len > 0 ? words_join(listed, "and") : NULL;
}

/* `matches` has the indexes of the names that `series` picks, or of all if it is not given. */
static bool choose_series(const RateCurveSpec *spec, InputFile *input, const GPtrArray *names,
                          const GArray *matches, RateSeries *series)
{
    if (matches->len == 1) {
        const guint chosen = g_array_index(matches, guint, 0);
        series->name = g_strdup(names->pdata[chosen]);
        series->others = list_names(names, chosen);
        return true;
    }
    g_autofree char *all = list_names(names, names->len);
    if (!all)
        return input_fail(input, NULL, "there is no series here; check the query that made it");
    if (!spec->series)
        return input_fail(input, NULL,
                          "there are %u series: %s; pick one with 'series', by a label's value or "
                          "a column's name, or export their sum",
                          names->len, all);
    return input_fail(input, NULL, "'series: %.80s' picks %u of %s; give a value that only one has",
                      spec->series, matches->len, all);
}

static bool is_missing(Text text)
{
    return text_is_absent(text) || text_is(text, "NaN") || text_is(text, "null") ||
           text_is(text, "undefined");
}

/* Grafana's formatted export has values such as "1.25K req/s". */
static Text without_rate_unit(Text text)
{
    static const char *const rate_units[] = {"req/s", "reqps", "ops/s", "c/s", "rps", "/s"};
    for (size_t i = 0; i < G_N_ELEMENTS(rate_units); i++) {
        const size_t length = strlen(rate_units[i]);
        if (text.length >= length && memcmp(text_end(text) - length, rate_units[i], length) == 0)
            return text_trim((Text){text.start, text.length - length});
    }
    return text;
}

static const char *parse_value(Text text, bool has_decimal_commas, double *value)
{
    const Text number = without_rate_unit(text);
    g_autofree char *copy = g_strndup(number.start, number.length);
    char *comma = strchr(copy, ',');
    if (comma && has_decimal_commas && !strchr(copy, '.')) {
        if (has_ambiguous_mark(number, ','))
            return AMBIGUOUS_COMMA;
        *comma = '.';
    }
    if (unit_parse(UNIT_COUNT, copy, value) || *value < 0)
        return "is not a number of requests; export the values without units, and none below 0";
    return NULL;
}

static bool add_sample(InputFile *input, Text time, Text value, bool has_decimal_commas,
                       RateSeries *series)
{
    RateSample sample = {.value = NAN};
    const char *cause = time_parse(&series->times, time, &sample.time);
    if (cause)
        return input_fail(input, time.start, "'%.*s' %s", TEXT_SHOWN(time), cause);
    cause = is_missing(value) ? NULL : parse_value(value, has_decimal_commas, &sample.value);
    if (cause)
        return input_fail(input, value.start, "'%.*s' %s", TEXT_SHOWN(value), cause);
    g_array_append_val(series->samples, sample);
    return series->samples->len <= MAX_SAMPLES ||
           input_fail(input, NULL, "there are over 10M values; export them in longer steps");
}

/* Prometheus: {"data": {"resultType": "matrix", "result": [{"metric": LABELS, "values": [[TIME,
 * "VALUE"], ...]}, ...]}} */

static char *describe_labels(json_t *labels, const char *wanted, bool *is_match)
{
    GString *text = g_string_new(NULL);
    const char *label = NULL;
    json_t *value = NULL;
    json_object_foreach(labels, label, value)
    {
        g_autofree char *pair = g_strconcat(label, "=", json_string_value(value), NULL);
        g_string_append_printf(text, "%s%s", text->len > 0 ? "," : "", pair);
        *is_match |=
            g_strcmp0(wanted, pair) == 0 || g_strcmp0(wanted, json_string_value(value)) == 0;
    }
    *is_match |= !wanted || g_str_equal(wanted, text->str);
    return g_string_free(text, FALSE);
}

static bool read_prometheus_values(InputFile *input, const json_t *result, RateSeries *series)
{
    const char *metric =
        json_string_value(json_object_get(json_object_get(result, "metric"), "__name__"));
    if (metric && !strchr(metric, ':') &&
        (g_str_has_suffix(metric, "_total") || g_str_has_suffix(metric, "_count")))
        return input_fail(input, NULL,
                          "'%.80s' is a counter, and not a rate; query rate(%.80s[1m]) instead",
                          metric, metric);
    series->quantity = g_strdup(metric ? metric : "");
    const json_t *values = json_object_get(result, "values");
    for (size_t i = 0; i < json_array_size(values); i++) {
        double seconds = 0;
        const char *value = NULL;
        if (json_unpack(json_array_get(values, i), "[Fs!]", &seconds, &value) != 0)
            return input_fail(input, NULL,
                              "value %zu is not [TIME, \"VALUE\"]; save the reply as it came",
                              i + 1);
        char time[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(time, sizeof time, "%.3f", seconds);
        if (!add_sample(input, text_of(time), text_of(value), false, series))
            return false;
    }
    return true;
}

static bool read_prometheus_reply(const RateCurveSpec *spec, InputFile *input, const json_t *reply,
                                  RateSeries *series)
{
    const json_t *data = json_object_get(reply, "data");
    series->is_named = series->is_prometheus = json_object_get(data, "resultType") != NULL;
    if (g_strcmp0(json_string_value(json_object_get(data, "resultType")), "matrix") != 0)
        return input_fail(input, NULL,
                          "this is not the reply to a Prometheus range query; save what "
                          "/api/v1/query_range gives, or a CSV file of times and values");
    if (spec->times.unit > 0 || spec->times.format)
        return input_fail(input, NULL,
                          "Prometheus writes its times in seconds; remove 'time_unit' and "
                          "'time_format'");
    time_parser_open(&series->times, &spec->times, TIME_SECOND);
    const json_t *results = json_object_get(data, "result");
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < json_array_size(results); i++) {
        bool is_match = false;
        json_t *labels = json_object_get(json_array_get(results, i), "metric");
        g_ptr_array_add(names, describe_labels(labels, spec->series, &is_match));
        if (is_match)
            g_array_append_val(matches, i);
    }
    return choose_series(spec, input, names, matches, series) &&
           read_prometheus_values(input, json_array_get(results, g_array_index(matches, guint, 0)),
                                  series);
}

static bool read_prometheus(const RateCurveSpec *spec, InputFile *input, RateSeries *series)
{
    while (input_fill(input))
        if ((size_t)(input->end - input->next) > input->longest_line)
            return input_fail(input, NULL, "this is over %s of JSON; export it in longer steps",
                              unit_format(UNIT_BYTES, (double)input->longest_line).text);
    if (input->problem)
        return false;
    json_error_t error;
    json_t *reply = json_loadb(input->next, (size_t)(input->end - input->next), 0, &error);
    if (!reply)
        return input_fail(input, NULL,
                          "this is not valid JSON (line %d, column %d: %s); get a whole copy",
                          error.line, error.column, error.text);
    const bool ok = read_prometheus_reply(spec, input, reply, series);
    json_decref(reply);
    return ok;
}

/* CSV. The header is the row above the first that has a time, as CloudWatch writes four more rows
 * above that. */

typedef struct RateTable {
    GPtrArray *header;      /* NULL without one */
    GPtrArray *full_labels; /* CloudWatch's row of those, or NULL */
    guint time_field;
    size_t width; /* 0 if no row has a time */
    uint64_t lines_before_rows;
    char delimiter;
} RateTable;

static void table_clear(RateTable *table)
{
    g_clear_pointer(&table->header, g_ptr_array_unref);
    g_clear_pointer(&table->full_labels, g_ptr_array_unref);
}

static guint find_time_field(const GPtrArray *header)
{
    for (guint i = 0; header && i < header->len; i++)
        if (column_name_match_kind(COLUMN_TIME, header->pdata[i]) != NAME_MATCH_NONE)
            return i;
    return 0;
}

/* A row that only begins like a date counts too, so that its spelling is reported. */
static RateTable find_table(const RateCurveSpec *spec, InputFile *input, Fields *fields,
                            char delimiter)
{
    RateTable table = {.delimiter = delimiter};
    fields_set_delimiter(fields, delimiter);
    input_rewind(input, 0);
    for (int row = 0; row < MAX_TITLE_ROWS && fields_next_good_row(fields_next_row, fields, input);
         row++) {
        table.time_field = find_time_field(table.header);
        const Text time = fields->list[MIN(table.time_field, fields->count - 1)];
        const bool has_value = fields->count > 1 && (table.header || fields->list[1].length > 0);
        if (has_value && (text_starts_with_digit(time) || time_is_readable(&spec->times, time))) {
            table.width = fields->count;
            break;
        }
        g_clear_pointer(&table.header, g_ptr_array_unref);
        table.header = fields_copy(fields);
        if (!table.full_labels && text_is(fields->list[0], "Full label"))
            table.full_labels = fields_copy(fields);
        table.lines_before_rows = input->line_number;
    }
    input_recover(input);
    return table;
}

/* Sets the field of the series' values. */
static bool choose_column(const RateCurveSpec *spec, InputFile *input, const RateTable *table,
                          RateSeries *series, size_t *field)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < table->width; i++) {
        const bool has_name = table->header && series->is_named;
        if (i == table->time_field || (has_name && g_str_equal(table->header->pdata[i], "")))
            continue;
        char *name = has_name ? g_strdup(table->header->pdata[i]) : g_strdup_printf("%u", i + 1);
        if (!spec->series || g_ascii_strcasecmp(name, spec->series) == 0) {
            g_array_append_val(matches, names->len);
            *field = i;
        }
        g_ptr_array_add(names, name);
    }
    return choose_series(spec, input, names, matches, series);
}

/* Where the comma is the decimal mark, 1.250 is over a thousand. */
typedef struct DecimalMarks {
    uint64_t ambiguous_line; /* the first with such a value, or 0 */
    bool has_decimal_point;  /* as in 2.5 or 0.125, which can be nothing else */
    bool has_value_without_point;
} DecimalMarks;

static void note_decimal_mark(DecimalMarks *marks, Text value, uint64_t line)
{
    if (has_ambiguous_mark(value, '.')) {
        if (marks->ambiguous_line == 0)
            marks->ambiguous_line = line;
    } else if (memchr(value.start, '.', value.length)) {
        marks->has_decimal_point = true;
    } else if (!is_missing(value)) {
        marks->has_value_without_point = true;
    }
}

/* Refuses a value such as 1.250 if the file may come from a locale with decimal commas. Semicolons
 * as delimiters suggest that. With tabs or bars, so does a value such as 950 beside it. */
static bool check_decimal_marks(InputFile *input, DecimalMarks marks, char delimiter)
{
    if (marks.ambiguous_line == 0 || marks.has_decimal_point || delimiter == ',' ||
        (delimiter != ';' && !marks.has_value_without_point))
        return true;
    return input_rewind(input, marks.ambiguous_line) &&
           input_fail(
               input, NULL,
               "the value in '%.*s' may have a decimal point or a thousands separator; write "
               "it with no separator, or with other than three decimals",
               TEXT_SHOWN(input->line));
}

static bool read_rows(InputFile *input, Fields *fields, const RateTable *table, size_t value,
                      RateSeries *series)
{
    DecimalMarks marks = {0};
    while (fields_next_row(fields, input)) {
        const Text time = fields->list[MIN(table->time_field, fields->count - 1)];
        if (table->header && series->is_named &&
            text_is(time, table->header->pdata[table->time_field]))
            continue;
        if (fields->count != table->width)
            return input_fail(input, NULL,
                              "this row has %zu field%s where %zu are expected; complete it, and "
                              "quote any field that holds the delimiter",
                              fields->count, fields->count == 1 ? "" : "s", table->width);
        if (!add_sample(input, time, fields->list[value], table->delimiter != ',', series))
            return false;
        const Text number = without_rate_unit(fields->list[value]);
        series->has_rate_units |= number.length < fields->list[value].length;
        note_decimal_mark(&marks, number, input->line_number);
    }
    return !input->problem && check_decimal_marks(input, marks, table->delimiter);
}

static bool read_table(const RateCurveSpec *spec, InputFile *input, Fields *fields,
                       const RateTable *table, RateSeries *series)
{
    if (table->width == 0 || table->time_field >= table->width)
        return input_fail(input, NULL,
                          "no row has a time and then a value; give a CSV file of those, or the "
                          "reply to a Prometheus range query");
    series->is_named = table->header && table->header->len >= table->width;
    const char *time_name =
        table->header && series->is_named ? table->header->pdata[table->time_field] : "";
    time_parser_open(&series->times, &spec->times, column_named_unit(time_name));
    fields_set_delimiter(fields, table->delimiter);
    size_t value = 0;
    if (!input_rewind(input, table->lines_before_rows) ||
        !choose_column(spec, input, table, series, &value))
        return false;
    series->quantity = g_strdup(series->name);
    if (table->full_labels && value < table->full_labels->len)
        series->full_label = g_strdup(table->full_labels->pdata[value]);
    return read_rows(input, fields, table, value, series);
}

static bool read_csv(const RateCurveSpec *spec, InputFile *input, RateSeries *series)
{
    g_autofree Fields *fields = g_new0(Fields, 1);
    fields_open(fields);
    RateTable table = {0};
    for (const char *each = USUAL_DELIMITERS; *each && table.width == 0; each++) {
        table_clear(&table);
        table = find_table(spec, input, fields, *each);
    }
    const bool ok = read_table(spec, input, fields, &table, series);
    table_clear(&table);
    fields_close(fields);
    return ok;
}

bool rate_series_read(const RateCurveSpec *spec, InputFile *input, RateSeries *series)
{
    *series = (RateSeries){.samples = g_array_new(FALSE, FALSE, sizeof(RateSample))};
    if (input->problem || !input_start_text(input))
        return false;
    const char *first = input->next;
    while (first < input->end && g_ascii_isspace(*first))
        first++;
    const bool is_json = first < input->end && *first == '{';
    return is_json ? read_prometheus(spec, input, series) : read_csv(spec, input, series);
}

void rate_series_close(RateSeries *series)
{
    g_array_unref(series->samples);
    g_free(series->name);
    g_free(series->quantity);
    g_free(series->full_label);
    g_free(series->others);
    time_parser_close(&series->times);
}
