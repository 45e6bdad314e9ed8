#include "trace/formats/fields.h"

#include <assert.h>

enum { LONGEST_QUOTED_ROW = 1 << 16 };

void fields_open(Fields *fields)
{
    fields->has_quoting = true;
    fields->needed = FIELDS_MAX;
    fields->copies = g_string_chunk_new(1024);
    /* A lenient parser would let a stray quote swallow the rows after it. */
    csv_init(&fields->parser, CSV_STRICT);
    fields_set_delimiter(fields, ',');
}

void fields_close(Fields *fields)
{
    csv_free(&fields->parser);
    g_string_chunk_free(fields->copies);
    g_clear_pointer(&fields->names, g_ptr_array_unref);
    json_decref(fields->object);
}

void fields_set_delimiter(Fields *fields, char delimiter)
{
    fields->delimiter = delimiter;
    csv_set_delim(&fields->parser, (unsigned char)delimiter);
}

/* Like memchr, but it returns `end` if there is no delimiter. Most fields are too short to be worth
 * a call, so the first eight bytes are compared at once. The input's buffer is padded to allow
 * that. */
static inline const char *find_delimiter(const char *start, const char *end, char delimiter)
{
    static const uint64_t ONES = 0x0101010101010101;
    static_assert(sizeof ONES <= INPUT_PADDING, "a word must fit after a line's end");
    uint64_t word = 0;
    memcpy(&word, start, sizeof word);
    word = GUINT64_FROM_LE(word) ^ (ONES * (unsigned char)delimiter);
    const uint64_t zero_bytes = (word - ONES) & ~word & (ONES << 7);
    if (zero_bytes != 0)
        return MIN(start + __builtin_ctzll(zero_bytes) / CHAR_BIT, end);
    const char *found = end - start > (ptrdiff_t)sizeof word
                            ? memchr(start, delimiter, (size_t)(end - start))
                            : NULL;
    return found ? found : end;
}

/* Splits a line without copying it. Returns false if it has a quoted field, which few lines do. */
static inline bool split_plain(Fields *fields, Text line)
{
    const char delimiter = fields->delimiter;
    const bool has_quoting = fields->has_quoting;
    const char *end = text_end(line);
    size_t count = 0;
    for (const char *start = line.start; start <= end; count++) {
        const char *stop = find_delimiter(start, end, delimiter);
        const Text field = text_trim(text_between(start, stop));
        if (has_quoting && field.length > 0 && field.start[0] == '"')
            return false;
        if (count < FIELDS_MAX)
            fields->list[count] = field;
        start = stop + 1;
    }
    fields->count = count;
    return true;
}

static void add_unquoted(void *bytes, size_t length, void *context)
{
    Fields *fields = context;
    const char *copy =
        g_string_chunk_insert_len(fields->copies, bytes ? bytes : "", (gssize)length);
    if (fields->count < FIELDS_MAX)
        fields->list[fields->count] = text_trim((Text){copy, length});
    fields->count++;
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    ((Fields *)context)->has_row_ended = true;
}

static size_t parse(Fields *fields, Text text)
{
    return csv_parse(&fields->parser, text.start, text.length, add_unquoted, end_row, fields);
}

/* Parses the lines after one that ends within quotes, until the row ends. If it does not, the next
 * row is looked for on the first of them. */
static bool finish_quoted_row(Fields *fields, InputFile *input)
{
    const uint64_t first_line = input->line_number;
    input->mark = input->next;
    while (!fields->has_row_ended && input->next - input->mark <= LONGEST_QUOTED_ROW &&
           input_next_line(input) && parse(fields, input->line) == input->line.length)
        parse(fields, (Text){"\n", 1});
    const char *second_line = g_steal_pointer(&input->mark);
    if (fields->has_row_ended || input->is_stopped)
        return fields->has_row_ended;
    input->next = second_line;
    input->line_number = first_line;
    return input_fail(input, NULL,
                      "a quote opens on this line and is not closed; close it, or get a whole "
                      "copy if the file is truncated");
}

static bool split_quoted(Fields *fields, InputFile *input)
{
    fields->count = 0;
    fields->has_row_ended = false;
    g_string_chunk_clear(fields->copies);
    csv_fini(&fields->parser, NULL, NULL, NULL);
    const size_t parsed = parse(fields, input->line);
    if (parsed < input->line.length)
        return input_fail(input, input->line.start + parsed,
                          "a quote is out of place; quote the whole field, and double the quotes "
                          "within it");
    parse(fields, (Text){"\n", 1});
    return fields->has_row_ended || finish_quoted_row(fields, input);
}

static void drop_empty(Fields *fields)
{
    size_t kept = 0;
    for (size_t i = 0; i < fields->count; i++)
        if (fields->list[i].length > 0)
            fields->list[kept++] = fields->list[i];
    fields->count = kept;
}

static inline bool is_blank(const Fields *fields)
{
    for (size_t i = 0; i < fields->count; i++)
        if (fields->list[i].length > 0)
            return false;
    return true;
}

bool fields_next_row(Fields *fields, InputFile *input)
{
    while (input_next_line(input)) {
        if (line_is_comment(input->line, fields->comments))
            continue;
        if (!split_plain(fields, input->line) && !split_quoted(fields, input))
            return false;
        if (fields->count > FIELDS_MAX)
            return input_fail(input, NULL, "this row has over %d fields; keep those that matter",
                              FIELDS_MAX);
        if (fields->delimiter == ' ')
            drop_empty(fields);
        if (!is_blank(fields))
            return true;
    }
    return false;
}

bool fields_next_good_row(RowReader *next_row, Fields *fields, InputFile *input)
{
    enum { MAX_BAD_ROWS = 100 };
    for (int bad_rows = 0; bad_rows < MAX_BAD_ROWS; bad_rows++) {
        if (next_row(fields, input))
            return true;
        if (!input_recover(input))
            break;
    }
    return false;
}

bool fields_next_line(const Fields *fields, InputFile *input, Text *line)
{
    while (input_next_line(input)) {
        if (line_holds_row(input->line, fields->comments, line))
            return true;
    }
    return false;
}

GPtrArray *fields_copy(const Fields *fields)
{
    GPtrArray *copies = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < fields->count; i++)
        g_ptr_array_add(copies, g_strndup(fields->list[i].start, fields->list[i].length));
    return copies;
}
