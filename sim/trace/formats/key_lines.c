#include "trace/formats/key_lines.h"

enum { LONGEST_KEY = 128 << 10, SAMPLED_ROWS = 100 };

size_t key_lines_read(InputFile *input, KeyText *keys, size_t max)
{
    input->longest_line = LONGEST_KEY;
    size_t count = 0;
    /* Reading more of the file would move the keys so far. */
    while (count < max && (count == 0 ? input_next_line(input) : input_next_buffered_line(input))) {
        Text key;
        if (!line_holds_row(input->line, COMMENTS_SPACED, &key))
            continue;
        if (!input_check_text(input, key))
            break;
        keys[count++] = (KeyText){key.start, key.length};
    }
    return count;
}

bool key_lines_next_row(Fields *fields, InputFile *input)
{
    KeyText key = {0};
    fields->count = key_lines_read(input, &key, 1);
    fields->list[0] = (Text){key.bytes, key.length};
    return fields->count > 0;
}

/* Whether this delimiter splits the first lines alike, as it does those of a table. Keys have
 * commas and spaces in them too, so those count only beside a number. */
static bool is_table(InputFile *input, Fields *fields, char delimiter)
{
    fields_set_delimiter(fields, delimiter);
    input_rewind(input, 0);
    size_t width = 0;
    bool has_number = false;
    int rows = 0;
    for (; rows < SAMPLED_ROWS && fields_next_row(fields, input); rows++) {
        if (fields->count < 2 || (rows > 0 && fields->count != width))
            return false;
        width = fields->count;
        has_number = false;
        for (size_t i = 0; i < width; i++)
            has_number |= text_starts_with_digit(fields->list[i]);
    }
    return !input_recover(input) && rows > 1 && (has_number || delimiter == '\t');
}

bool key_lines_check_whole(InputFile *input, Fields *fields)
{
    fields->comments = COMMENTS_SPACED;
    for (const char *each = "\t;, "; *each; each++) {
        if (!is_table(input, fields, *each))
            continue;
        input_rewind(input, 0);
        fields_next_row(fields, input);
        return input_fail(input, NULL,
                          "each line has %zu fields, as '%.*s' and '%.*s' here, where 'format: "
                          "keys' takes one; name the key, as in 'columns: {key: 2}', or set "
                          "'delimiter: none' if each whole line is a key",
                          fields->count, TEXT_SHOWN(fields->list[0]), TEXT_SHOWN(fields->list[1]));
    }
    return true;
}
