#include "trace/json_lines.h"

static bool next_object(Fields *fields, Input *input)
{
    Text line;
    if (!fields_next_line(fields, input, &line))
        return false;
    json_error_t error;
    json_decref(fields->object);
    fields->object = json_loadb(line.start, line.length, 0, &error);
    if (!fields->object)
        return input_fail(input, line.start + MAX(error.position - 1, 0),
                          "this line is not valid JSON (%s); write one whole object on each line",
                          error.text);
    return json_is_object(fields->object) ||
           input_fail(input, line.start,
                      "this line is a JSON array; write one object on each line, as jq -c '.[]' "
                      "does");
}

static void add_names(GPtrArray *names, const char *prefix, json_t *object)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value)
    {
        g_autofree char *name = g_strconcat(prefix, key, json_is_object(value) ? "." : "", NULL);
        if (json_is_object(value))
            add_names(names, name, value);
        else if (names->len < FIELDS_MOST &&
                 !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
}

GPtrArray *json_lines_list_names(Fields *fields, Input *input, size_t rows)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < rows && fields_next_good_row(next_object, fields, input); i++)
        add_names(names, "", fields->object);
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

bool json_lines_next_row(Fields *fields, Input *input)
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
