#include "trace/layout/csv_header.h"

#include <inttypes.h>

enum { MAX_TITLE_ROWS = 100 };

/* A row that might be the header, or the first of a file without one. */
typedef struct HeaderCandidate {
    ColumnMap columns;
    size_t width;
    char delimiter;
    Comments comments;
    uint64_t line; /* its last */
    uint64_t line_before;
    bool is_header;
    bool is_guessed; /* to be a header, as it has no numbers */
    bool has_number;
} HeaderCandidate;

/* With numbered columns, a row with a number in one is data, so that a faulty first row is
 * reported and not passed over. Otherwise it is the header, or a title if it leaves one empty.
 * Returns whether the file starts here. */
static bool classify_numbered(const TraceSpec *spec, const Fields *fields,
                              HeaderCandidate *candidate)
{
    const ColumnMap *columns = &candidate->columns;
    bool has_number = columns->missing && text_starts_with_digit(fields->list[0]);
    bool is_full = !columns->missing;
    for (size_t column = 0; column < TRACE_COLUMNS; column++) {
        const int field = columns->field[column];
        has_number |= field != NO_FIELD && text_starts_with_digit(fields->list[field]);
        is_full &= field == NO_FIELD || fields->list[field].length > 0;
    }
    if (spec->header != HEADER_AUTO) {
        candidate->is_header = spec->header == HEADER_PRESENT;
        return is_full || !candidate->is_header;
    }
    const int time = columns->field[COLUMN_TIME];
    has_number |= time != NO_FIELD && time_is_readable(&spec->times, fields->list[time]);
    candidate->is_header = candidate->is_guessed = !has_number;
    return has_number || is_full;
}

/* A title may well have one usual name in it, such as "Date", so the search goes on past that. */
static bool is_named_header(const TraceSpec *spec, const ColumnMap *columns)
{
    return !columns->missing && (!columns_are_searched(spec) || columns->found > 1);
}

static bool has_more_columns(const HeaderCandidate *a, const HeaderCandidate *b)
{
    if (!a->columns.missing != !b->columns.missing)
        return !a->columns.missing;
    return a->columns.found > b->columns.found;
}

static bool is_better(const HeaderCandidate *a, const HeaderCandidate *b)
{
    return b->line == 0 || has_more_columns(a, b) ||
           (!has_more_columns(b, a) && a->width > b->width);
}

/* Returns the row that is likeliest to be the header with this delimiter. Its `line` is 0 if the
 * file has no rows. */
static HeaderCandidate search(const TraceSpec *spec, InputFile *input, Fields *fields,
                              char delimiter)
{
    HeaderCandidate best = {.delimiter = delimiter, .comments = fields->comments};
    fields_set_delimiter(fields, delimiter);
    input_rewind(input, 0);
    for (int row = 0; row < MAX_TITLE_ROWS; row++) {
        const uint64_t line_before = input->line_number;
        if (!fields_next_good_row(fields_next_row, fields, input))
            break;
        g_autoptr(GPtrArray) names = fields_copy(fields);
        HeaderCandidate candidate = {columns_match(spec, NULL, names),
                                     fields->count,
                                     delimiter,
                                     fields->comments,
                                     input->line_number,
                                     line_before,
                                     .is_header = true};
        for (size_t i = 0; i < fields->count; i++)
            candidate.has_number |= text_starts_with_digit(fields->list[i]);
        if (columns_are_numbered(spec) ? classify_numbered(spec, fields, &candidate)
                                       : is_named_header(spec, &candidate.columns))
            return candidate;
        if (candidate.columns.missing ? is_better(&candidate, &best)
                                      : best.line == 0 || has_more_columns(&candidate, &best))
            best = candidate;
    }
    return best;
}

static HeaderCandidate search_delimiters(const TraceSpec *spec, InputFile *input, Fields *fields)
{
    HeaderCandidate best = {.delimiter = ','};
    for (const char *each = spec->delimiter ? spec->delimiter : USUAL_DELIMITERS; *each; each++) {
        const HeaderCandidate candidate = search(spec, input, fields, *each);
        if (candidate.line > 0 && is_better(&candidate, &best))
            best = candidate;
    }
    if (spec->delimiter || best.width > 1)
        return best;
    /* A space is tried last, because titles, names and keys also contain spaces. */
    const HeaderCandidate spaced = search(spec, input, fields, ' ');
    const bool is_table = spaced.line > 0 && !spaced.columns.missing &&
                          (best.columns.missing || (spaced.has_number && !spaced.is_header));
    return is_table ? spaced : best;
}

static bool is_request(const TraceSpec *spec, const HeaderCandidate *header, const Fields *fields)
{
    const int *field = header->columns.field;
    return field[COLUMN_TIME] != NO_FIELD && fields->count == header->width &&
           (field[COLUMN_KEY] == NO_FIELD || fields->list[field[COLUMN_KEY]].length > 0) &&
           time_is_readable(&spec->times, fields->list[field[COLUMN_TIME]]);
}

/* Sorting or joining files can leave requests above the header, where they would be lost. This
 * leaves the header in `fields`. */
static bool check_title(const TraceSpec *spec, InputFile *input, Fields *fields,
                        const HeaderCandidate *best)
{
    input_rewind(input, 0);
    while (fields_next_good_row(fields_next_row, fields, input) && input->line_number < best->line)
        if (is_request(spec, best, fields))
            return input_fail(input, NULL,
                              "this row looks like a request, but the header is below it on line "
                              "%" PRIu64 "; move the header to the top",
                              best->line);
    return !input->problem;
}

static bool check_header(const TraceSpec *spec, InputFile *input, const HeaderCandidate *best)
{
    if (best->columns.missing)
        return true;
    if (spec->header == HEADER_ABSENT && best->is_header)
        return input_fail(input, NULL,
                          "'header: false' leaves no names for 'columns'; give their numbers");
    if (best->is_guessed && best->columns.field[COLUMN_TIME] == NO_FIELD)
        return input_fail(input, NULL,
                          "this could be a header or the first row; set 'header: true' or "
                          "'header: false'");
    return true;
}

bool csv_header_find(const TraceSpec *spec, InputFile *input, Fields *fields, RowLayout *layout)
{
    fields->comments = columns_are_numbered(spec) ? COMMENTS_ANY : COMMENTS_SPACED;
    HeaderCandidate best = search_delimiters(spec, input, fields);
    if (best.columns.missing || best.line == 0) {
        /* The header itself may be written as a comment. */
        fields->comments = COMMENTS_NONE;
        const HeaderCandidate commented = search_delimiters(spec, input, fields);
        if (commented.line > 0 && !commented.columns.missing && !columns_are_numbered(spec))
            best = commented;
    }
    if (input->problem || best.line == 0)
        return input_fail(input, NULL, "this trace is empty; check how it was made");
    fields->comments = best.comments;
    fields_set_delimiter(fields, best.delimiter);
    if (!check_title(spec, input, fields, &best) || !check_header(spec, input, &best))
        return false;

    layout->names = fields_copy(fields);
    layout->width = best.width;
    layout->is_header_guessed = best.is_guessed;
    layout->lines_before_rows = best.is_header ? best.line : best.line_before;
    if (best.is_header) {
        layout->header = g_strndup(input->line.start, input->line.length);
        layout->header_length = strlen(layout->header);
    } else {
        g_ptr_array_set_size(layout->names, 0);
    }
    fields->comments = best.columns.field[COLUMN_KEY] == 0 ? COMMENTS_SPACED : COMMENTS_ANY;
    return true;
}
