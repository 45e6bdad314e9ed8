#include "trace/formats/json_lines.h"

/* The length of the string or the number that begins `text`, or else 1. */
static size_t token_length(const char *text)
{
    if (text[0] != '"')
        return MAX(strspn(text, "+-.0123456789eE"), 1);
    size_t length = 1;
    while (text[length] && text[length] != '"')
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] == '"');
}

static bool is_huge_number(Text token)
{
    if (!text_starts_with_digit(token) && !text_starts_with(token, "-"))
        return false;
    json_error_t error;
    json_t *number = json_loadb(token.start, token.length, JSON_DECODE_ANY, &error);
    const bool is_huge = !number && json_error_code(&error) == json_error_numeric_overflow;
    json_decref(number);
    return is_huge;
}

/* JSON's numbers have no limit, but Jansson refuses those beyond 64 bits. As strings, they keep all
 * their digits. */
static json_t *load_with_huge_numbers(Text line, json_error_t *error)
{
    g_autofree char *copy = g_strndup(line.start, line.length);
    g_autoptr(GString) quoted = g_string_new(NULL);
    for (const char *at = copy; *at;) {
        const size_t length = token_length(at);
        const bool is_huge = is_huge_number((Text){at, length});
        g_string_append(quoted, is_huge ? "\"" : "");
        g_string_append_len(quoted, at, (gssize)length);
        g_string_append(quoted, is_huge ? "\"" : "");
        at += length;
    }
    return json_loadb(quoted->str, quoted->len, JSON_ALLOW_NUL, error);
}

static bool next_object(Fields *fields, InputFile *input)
{
    Text line;
    if (!fields_next_line(fields, input, &line))
        return false;
    json_error_t error;
    json_decref(fields->object);
    fields->object = json_loadb(line.start, line.length, JSON_ALLOW_NUL, &error);
    if (!fields->object && json_error_code(&error) == json_error_numeric_overflow)
        fields->object = load_with_huge_numbers(line, &error);
    if (!fields->object)
        return input_fail(input, line.start + CLAMP(error.position - 1, 0, (int)line.length),
                          "this line is not valid JSON (%s); write one whole object on each line",
                          error.text);
    return json_is_object(fields->object) ||
           input_fail(input, line.start,
                      "this line is a JSON array; write one object on each line, as jq -c '.[]' "
                      "does");
}

/* Returns whether to go on. */
typedef bool FieldVisitor(void *context, const char *name, const json_t *value);

/* `path` is that of the object, with a dot after it unless it is empty. */
static bool visit_fields(GString *path, json_t *object, FieldVisitor *visit, void *context)
{
    const size_t length = path->len;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value)
    {
        /* Most fields are at the top, and need no path. */
        if (length == 0 && !json_is_object(value)) {
            if (!visit(context, key, value))
                return false;
            continue;
        }
        g_string_append(path, key);
        const bool goes_on = json_is_object(value)
                                 ? visit_fields(g_string_append_c(path, '.'), value, visit, context)
                                 : visit(context, path->str, value);
        g_string_truncate(path, length);
        if (!goes_on)
            return false;
    }
    return true;
}

static bool has_name(const GPtrArray *names, const char *name)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)names, name, g_str_equal, NULL);
}

static bool add_name(void *context, const char *name, const json_t *value)
{
    (void)value;
    GPtrArray *names = context;
    if (names->len < FIELDS_MAX && !has_name(names, name))
        g_ptr_array_add(names, g_strdup(name));
    return names->len < FIELDS_MAX;
}

static bool lacks_named_field(const TraceSpec *spec, const GPtrArray *names)
{
    const char *missing = columns_match(spec, NULL, names).missing;
    return missing && missing != COLUMN_SETTINGS[COLUMN_KEY].name;
}

GPtrArray *json_lines_list_names(const TraceSpec *spec, Fields *fields, InputFile *input,
                                 size_t rows)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) path = g_string_new(NULL);
    bool lacks_field = false;
    for (size_t i = 0; (i < rows || lacks_field) && names->len < FIELDS_MAX &&
                       fields_next_good_row(next_object, fields, input);
         i++) {
        const guint known = names->len;
        visit_fields(path, fields->object, add_name, names);
        if (names->len > known)
            lacks_field = lacks_named_field(spec, names);
    }
    return names;
}

/* A key may hold dots itself, as `http.method` does in OpenTelemetry's logs. */
static const json_t *find_value(const json_t *object, const char *path)
{
    const json_t *value = json_object_get(object, path);
    for (const char *dot = path; !value && (dot = strchr(dot, '.')); dot++) {
        const json_t *inner = json_object_getn(object, path, (size_t)(dot - path));
        value = json_is_object(inner) ? find_value(inner, dot + 1) : NULL;
    }
    return value;
}

static Text text_of_value(Fields *fields, const json_t *value)
{
    if (json_is_string(value))
        return text_trim((Text){json_string_value(value), json_string_length(value)});
    char digits[G_ASCII_DTOSTR_BUF_SIZE] = "";
    if (json_is_integer(value))
        snprintf(digits, sizeof digits, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    /* Enough for microseconds since 1970, and too few to show a double's rounding. */
    if (json_is_real(value))
        g_ascii_formatd(digits, sizeof digits, "%.16g", json_real_value(value));
    return text_of(g_string_chunk_insert(fields->copies, digits));
}

bool json_lines_next_row(Fields *fields, InputFile *input)
{
    if (!next_object(fields, input))
        return false;
    g_string_chunk_clear(fields->copies);
    fields->count = fields->names->len;
    for (size_t i = 0; i < fields->count; i++) {
        const char *name = fields->names->pdata[i];
        fields->list[i] =
            name ? text_of_value(fields, find_value(fields->object, name)) : text_of("");
    }
    return true;
}

bool json_lines_lacks(const Fields *fields, const char *name)
{
    const json_t *value = find_value(fields->object, name);
    return !value || json_is_null(value);
}

struct LateFields {
    const TraceSpec *spec;
    GPtrArray *names;    /* borrowed from the layout */
    GHashTable *checked; /* the names that have been looked at */
    GString *path;
    InputFile *input; /* during a check */
};

LateFields *late_fields_open(const TraceSpec *spec, const GPtrArray *names)
{
    LateFields *late = g_new(LateFields, 1);
    *late = (LateFields){
        .spec = spec,
        .names = g_ptr_array_new(),
        .checked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .path = g_string_new(NULL),
    };
    for (guint i = 0; i < names->len; i++)
        g_ptr_array_add(late->names, names->pdata[i]);
    return late;
}

void late_fields_close(LateFields *late)
{
    g_ptr_array_unref(late->names);
    g_hash_table_unref(late->checked);
    g_string_free(late->path, TRUE);
    g_free(late);
}

/* Whether this name would be taken for the column, if it were added to the others. */
static bool would_be_taken(LateFields *late, const char *name, TraceColumn column)
{
    if (column_name_match_kind(column, name) == NAME_MATCH_NONE || has_name(late->names, name))
        return false;
    const guint last = late->names->len;
    g_ptr_array_add(late->names, (gpointer)name);
    const ColumnMap map = columns_match(late->spec, NULL, late->names);
    g_ptr_array_remove_index(late->names, last);
    return map.field[column] == (int)last;
}

static bool check_field(void *context, const char *name, const json_t *value)
{
    /* Some logs have data in their names, which must not fill the memory. */
    enum { MAX_CHECKED_NAMES = 1 << 16 };
    LateFields *late = context;
    if (json_is_null(value) || g_hash_table_contains(late->checked, name))
        return true;
    for (TraceColumn column = 0; column < TRACE_COLUMNS; column++) {
        if (!would_be_taken(late, name, column))
            continue;
        const char *setting = COLUMN_SETTINGS[column].name;
        input_fail(
            late->input, NULL,
            "'%.60s' could be the %s, but the first rows lack it; set 'columns: {%s: %.60s}' "
            "to use it, or set '%s' there to another field or none",
            name, setting, setting, name, setting);
        return input_stop(late->input);
    }
    if (g_hash_table_size(late->checked) < MAX_CHECKED_NAMES)
        g_hash_table_add(late->checked, g_strdup(name));
    return true;
}

bool late_fields_check(LateFields *late, const Fields *fields, InputFile *input)
{
    late->input = input;
    return visit_fields(late->path, fields->object, check_field, late);
}
