#include "trace/layout/row_layout.h"

#include "trace/formats/json_lines.h"
#include "trace/formats/key_lines.h"
#include "trace/layout/column_samples.h"
#include "trace/layout/csv_header.h"
#include "trace/operations.h"

enum { SAMPLED_ROWS = 100 };

/* An object on one line, or the start of JSON in another layout, whose reader will say so. */
static bool is_json(Text row)
{
    const bool is_object = text_starts_with(row, "{") && text_end(row)[-1] == '}' &&
                           memchr(row.start, '"', row.length);
    return is_object || text_is(row, "{") || text_is(row, "[") || text_starts_with(row, "[{");
}

/* A log may begin with part of a line, so a few are tried. */
static TraceFormat detect_format(InputFile *input)
{
    enum { TRIED_LINES = 20, TRIED_JSON_ROWS = 2 };
    int rows = 0;
    for (int i = 0; i < TRIED_LINES && input_next_line(input); i++) {
        Text line;
        if (line_holds_row(input->line, COMMENTS_ANY, &line) && rows++ < TRIED_JSON_ROWS &&
            is_json(line))
            return TRACE_JSON_LINES;
        for (TraceFormat format = TRACE_CSV; format < TRACE_ORACLE; format++) {
            const LogFormat *log = log_format(format);
            if (log && log->recognizes && log->recognizes(line))
                return format;
        }
    }
    return TRACE_CSV;
}

static GPtrArray *names_from(const char *const *list)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (; *list; list++)
        g_ptr_array_add(names, g_strdup(*list));
    return names;
}

/* Fields that have no names go by their numbers. */
static void number_fields(RowLayout *layout, size_t count)
{
    const size_t derived = layout->log ? layout->log->derived : 0;
    while (layout->names->len < count)
        g_ptr_array_add(layout->names, g_strdup_printf("%zu", layout->names->len - derived + 1));
}

/* The delimiter that gives the first row this many fields, or else the format's own. */
static void choose_delimiter(InputFile *input, Fields *fields, const RowLayout *layout, char own)
{
    for (const char *each = USUAL_DELIMITERS " "; *each; each++) {
        fields_set_delimiter(fields, *each);
        if (input_rewind(input, layout->lines_before_rows) &&
            fields_next_good_row(fields_next_row, fields, input) && fields->count == layout->width)
            return;
    }
    fields_set_delimiter(fields, own);
}

static bool find_cloudfront_header(InputFile *input, Fields *fields, RowLayout *layout)
{
    while (!layout->names && input->line_number < SAMPLED_ROWS && input_next_line(input)) {
        if (!text_starts_with(input->line, CLOUDFRONT_HEADER))
            continue;
        layout->header = g_strndup(input->line.start, input->line.length);
        layout->header_length = strlen(layout->header);
        g_auto(GStrv) words =
            g_strsplit_set(layout->header + strlen(CLOUDFRONT_HEADER), USUAL_DELIMITERS " ", -1);
        layout->names = names_from((const char *const *)words);
        for (guint i = layout->names->len; i-- > 0;)
            if (g_str_equal(layout->names->pdata[i], ""))
                g_ptr_array_remove_index(layout->names, i);
    }
    if (!layout->names || layout->names->len > FIELDS_MAX)
        return input_fail(input, NULL,
                          "no '" CLOUDFRONT_HEADER "' line names the fields of this log; keep the "
                          "two lines at its top, or check 'format'");
    layout->lines_before_rows = input->line_number;
    layout->width = layout->names->len;
    choose_delimiter(input, fields, layout, '\t');
    /* trace_file.c looks at the comments, for a header that differs. */
    fields->comments = COMMENTS_NONE;
    return true;
}

/* nginx writes $request_time as 0.052, and it is the usual addition to the combined format. */
static bool is_request_time(Text field)
{
    return text_starts_with_digit(field) && field.length > 4 && text_end(field)[-4] == '.' &&
           memchr(field.start, '.', field.length) == text_end(field) - 4;
}

/* A log may have fewer fields than its format names, or more. */
static void adjust_log_names(InputFile *input, Fields *fields, RowLayout *layout)
{
    const guint named = layout->names->len;
    size_t max_fields = 0;
    size_t request_time = 0;
    for (int row = 0; row < SAMPLED_ROWS && fields_next_good_row(layout->next_row, fields, input);
         row++) {
        max_fields = MAX(max_fields, fields->count);
        for (size_t i = named; i < fields->count && request_time == 0; i++)
            request_time = is_request_time(fields->list[i]) ? i : 0;
    }
    number_fields(layout, max_fields);
    if (max_fields > 0)
        g_ptr_array_set_size(layout->names, (gint)max_fields);
    if (request_time > 0 && layout->format == TRACE_ACCESS_LOG) {
        g_free(layout->names->pdata[request_time]);
        layout->names->pdata[request_time] = g_strdup("request_time");
    }
}

/* If no line holds a valid object, this reports what is wrong with the first line. */
static bool check_has_objects(InputFile *input, Fields *fields, RowLayout *layout)
{
    if (layout->names->len > 0)
        return true;
    /* It may be one object over many lines, such as a rate curve. */
    layout->lacks_key = true;
    return input_rewind(input, 0) &&
           (json_lines_next_row(fields, input) ||
            input_fail(input, NULL, "this trace is empty; check how it was made"));
}

/* Sets the layout's names, and prepares `fields` to split the rows. */
static bool find_names(const TraceSpec *spec, InputFile *input, Fields *fields, RowLayout *layout)
{
    if (layout->log) {
        layout->next_row = layout->log->next_row;
        layout->names = layout->log->names ? names_from(layout->log->names) : NULL;
    }
    fields->has_quoting = layout->format != TRACE_TWITTER && layout->format != TRACE_KEYS;
    switch (layout->format) {
    case TRACE_CSV:
        layout->next_row = fields_next_row;
        return csv_header_find(spec, input, fields, layout);
    case TRACE_KEYS:
        layout->next_row = key_lines_next_row;
        layout->names = names_from((const char *const[]){"key", NULL});
        return spec->delimiter || key_lines_check_whole(input, fields);
    case TRACE_JSON_LINES:
        layout->next_row = json_lines_next_row;
        layout->names = json_lines_list_names(spec, fields, input, SAMPLED_ROWS);
        fields->names = g_ptr_array_copy(layout->names, NULL, NULL);
        g_ptr_array_set_free_func(fields->names, NULL);
        return check_has_objects(input, fields, layout);
    case TRACE_CLOUDFRONT:
        return find_cloudfront_header(input, fields, layout);
    case TRACE_TWITTER:
        layout->width = TWITTER_FIELDS;
        choose_delimiter(input, fields, layout, ',');
        return true;
    default:
        adjust_log_names(input, fields, layout);
        return true;
    }
}

static bool report_missing(const TraceSpec *spec, InputFile *input, RowLayout *layout)
{
    const char *missing = layout->columns.missing;
    g_autofree char *names = columns_list_unused(&layout->columns, NULL, layout->names);
    const bool is_csv = layout->format == TRACE_CSV;
    if (missing == COLUMN_SETTINGS[COLUMN_KEY].name) {
        layout->lacks_key = true;
        return input_fail(input, NULL,
                          "none of the fields (%s) has a usual name for a key or a time; say which "
                          "is which, as in 'columns: {time: 1, key: 2}', or set 'format', such as "
                          "keys or twitter",
                          names ? names : "there are none");
    }
    if (is_csv)
        return input_fail(input, NULL, "there is no column '%s' in '%.*s'; check 'columns'%s",
                          missing, TEXT_SHOWN(input->line),
                          spec->delimiter ? "" : ", or set 'delimiter'");
    return input_fail(input, NULL, "there is no field '%s'; in 'columns', choose from %s", missing,
                      names ? names : "those that are taken already");
}

/* Refuses a trace with no key but with unused fields, as one of those could be the key, or the
 * values of a rate curve. */
static bool check_is_keyless(const TraceSpec *spec, InputFile *input, RowLayout *layout)
{
    g_autofree char *unused = columns_list_unused(&layout->columns, layout->log, layout->names);
    const bool is_chosen = spec->columns[COLUMN_KEY] || spec->columns[COLUMN_DURATION] ||
                           spec->columns[COLUMN_COUNT] || columns_are_numbered(spec);
    layout->lacks_key = layout->columns.field[COLUMN_KEY] == NO_FIELD && unused && !is_chosen;
    return !layout->lacks_key ||
           input_fail(input, NULL,
                      "no column has a usual name for a key, and %s would not be used; name the "
                      "time and the key in 'columns', or set 'columns: {key: none}' for rows with "
                      "no key. A file of rates over time goes in 'rate: {file: ...}'",
                      unused);
}

/* CloudWatch's export begins with the rows "Id,m1" and "StatusCode,Complete". */
static bool check_is_not_cloudwatch(InputFile *input, Fields *fields, RowLayout *layout)
{
    if (layout->format != TRACE_CSV || !g_str_equal(layout->names->pdata[0], "Id"))
        return true;
    layout->lacks_key = input_rewind(input, layout->lines_before_rows) &&
                        fields_next_good_row(fields_next_row, fields, input) &&
                        text_is(fields->list[0], "StatusCode");
    input_recover(input);
    return !layout->lacks_key ||
           input_fail(input, NULL,
                      "this is CloudWatch's export of a metric, and not a list of requests; put "
                      "it in 'rate: {file: ...}'");
}

static bool check_columns(const TraceSpec *spec, InputFile *input, RowLayout *layout)
{
    if (layout->columns.missing)
        return report_missing(spec, input, layout);
    if (layout->columns.duplicate)
        return input_fail(
            input, NULL,
            "two columns are called '%s'; give the number or the whole path of one in 'columns'",
            layout->columns.duplicate);
    return true;
}

/* Whether a field holds this name of the header's. Names such as 0 and 1 look like any data. */
static bool is_name(Text field, const char *name)
{
    if (text_starts_with(field, BYTE_ORDER_MARK))
        field = text_between(field.start + strlen(BYTE_ORDER_MARK), text_end(field));
    return *name && !g_ascii_isdigit(*name) && text_is(field, name);
}

static bool has_name(const Fields *fields, const char *name)
{
    for (size_t i = 0; i < fields->count; i++)
        if (is_name(fields->list[i], name))
            return true;
    return false;
}

/* Whether the row has the names of all the columns, in any order. One alone could be a key. */
static bool looks_like_header(const RowLayout *layout, const Fields *fields)
{
    if (layout->format != TRACE_CSV || !layout->header)
        return false;
    for (size_t column = 0; column < TRACE_COLUMNS; column++) {
        const int field = layout->columns.field[column];
        if (field != NO_FIELD && !has_name(fields, layout->names->pdata[field]))
            return false;
    }
    guint found = 0;
    for (guint i = 0; i < layout->names->len; i++)
        found += has_name(fields, layout->names->pdata[i]);
    return found >= MIN(layout->names->len, 2);
}

static bool has_only_keys(const RowLayout *layout)
{
    return layout->width == 1 && layout->columns.field[COLUMN_KEY] == 0;
}

bool row_layout_check_is_data(const TraceSpec *spec, const RowLayout *layout, const Fields *fields,
                              InputFile *input)
{
    if (!looks_like_header(layout, fields))
        return true;
    if (has_only_keys(layout))
        return spec->header == HEADER_PRESENT ||
               input_fail(input, NULL,
                          "this could be the header again, or a key; remove the line, or set "
                          "'header: true' to play every line after the first") ||
               input_stop(input);
    for (size_t column = 0; column < TRACE_COLUMNS; column++) {
        const int field = layout->columns.field[column];
        if (field != NO_FIELD && (fields->count != layout->width ||
                                  !is_name(fields->list[field], layout->names->pdata[field])))
            return input_fail(input, NULL,
                              "this header differs from that at the top; give the parts the same "
                              "columns in the same order, or play each alone") ||
                   input_stop(input);
    }
    return false;
}

/* Samples the fields from `first` up to `end` afresh, in the first rows. */
static void sample_fields(const TraceSpec *spec, InputFile *input, Fields *fields,
                          const RowLayout *layout, int rows, size_t first, size_t end,
                          FieldSample *samples)
{
    g_autoptr(GArray) operations = operations_list(spec, layout->format);
    for (size_t i = first; i < end; i++)
        field_sample_clear(&samples[i]);
    input_rewind(input, layout->lines_before_rows);
    for (int row = 0; row < rows && fields_next_good_row(layout->next_row, fields, input); row++) {
        if (looks_like_header(layout, fields))
            continue;
        for (size_t i = first; i < MIN(fields->count, end); i++)
            field_sample_add(&samples[i], fields->list[i], &spec->times, operations);
    }
    input_recover(input);
}

static bool resolve_columns(const TraceSpec *spec, InputFile *input, Fields *fields,
                            RowLayout *layout)
{
    /* Real keys may take long to repeat, if there are many. */
    enum { SAMPLED_IDS = 100000 };
    const size_t count = layout->names->len;
    g_autofree FieldSample *samples = g_new0(FieldSample, count);
    sample_fields(spec, input, fields, layout, SAMPLED_ROWS, 0, count, samples);
    if (columns_id_is_ambiguous(spec, layout->names, samples, &layout->columns)) {
        const size_t key = (size_t)layout->columns.field[COLUMN_KEY];
        if (!samples[key].counts_up)
            sample_fields(spec, input, fields, layout, SAMPLED_IDS, key, key + 1, samples);
    }
    const bool ok = input_rewind(input, MAX(layout->lines_before_rows, 1)) &&
                    columns_resolve(spec, layout->names, samples, input, &layout->columns);
    for (size_t i = 0; i < count; i++)
        field_sample_clear(&samples[i]);
    return ok;
}

/* Lets the reader of rows leave out the fields that no column uses. */
static void limit_fields(Fields *fields, const ColumnMap *columns)
{
    g_autofree bool *is_needed = g_new0(bool, FIELDS_MAX);
    fields->needed = 0;
    for (size_t column = 0; column < TRACE_COLUMNS; column++) {
        const int both[] = {columns->field[column], columns->joined[column]};
        for (size_t i = 0; i < G_N_ELEMENTS(both) && both[i] != NO_FIELD; i++) {
            is_needed[both[i]] = true;
            fields->needed = MAX(fields->needed, (size_t)both[i] + 1);
        }
    }
    for (guint i = 0; fields->names && i < fields->names->len; i++)
        if (!is_needed[i])
            fields->names->pdata[i] = NULL;
}

bool row_layout_find(const TraceSpec *spec, InputFile *input, Fields *fields, RowLayout *layout)
{
    *layout = (RowLayout){.format = spec->format};
    if (spec->format == TRACE_ORACLE) {
        layout->names =
            names_from((const char *const[]){"time", "id", "size", "next_access", NULL});
        layout->columns = columns_match(&(TraceSpec){0}, NULL, layout->names);
        return true;
    }
    if (spec->format == TRACE_AUTO && input_rewind(input, 0))
        layout->format = detect_format(input);
    layout->log = log_format(layout->format);
    if (!input_rewind(input, 0) || !find_names(spec, input, fields, layout))
        return false;
    /* A problem with the names is reported at the line that has them, or at the first. */
    input_recover(input);
    if (layout->format != TRACE_CSV && !input_rewind(input, MAX(layout->lines_before_rows, 1)))
        return false;
    number_fields(layout, layout->width);
    layout->columns = columns_match(spec, layout->log, layout->names);
    if (!check_columns(spec, input, layout) || !check_is_not_cloudwatch(input, fields, layout) ||
        (!layout->log && !resolve_columns(spec, input, fields, layout)) ||
        !check_is_keyless(spec, input, layout))
        return false;
    if (has_only_keys(layout))
        layout->header_length = 0;
    limit_fields(fields, &layout->columns);
    fields->rest = text_of("");
    return input_rewind(input, layout->lines_before_rows);
}

void row_layout_close(RowLayout *layout)
{
    g_clear_pointer(&layout->names, g_ptr_array_unref);
    g_free(layout->header);
}

Time row_layout_named_unit(const RowLayout *layout, TraceColumn column)
{
    const int field = layout->columns.field[column];
    return field == NO_FIELD ? 0 : column_named_unit(layout->names->pdata[field]);
}
