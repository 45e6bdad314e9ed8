#include "trace/trace_file.h"

#include "engine/random.h"
#include "keys/key_text.h"
#include "request/request.h"
#include "trace/operations.h"
#include "trace/time/numbers.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <xxhash.h>

/* Rows are prefetched this far ahead, as their buffer is too large for the processor's cache. */
enum { ROWS_AHEAD = 256 };

typedef struct __attribute__((packed)) OracleRecord {
    uint32_t seconds;
    uint64_t id;
    uint32_t size;
    int64_t next_access;
} OracleRecord;

static void choose_units(TraceFile *file)
{
    const TraceSpec *spec = file->spec;
    const RowLayout *layout = &file->layout;
    Time time_unit = row_layout_named_unit(layout, COLUMN_TIME);
    if (layout->log || layout->format == TRACE_ORACLE)
        time_unit = TIME_SECOND;
    time_parser_open(&file->times, &spec->times, time_unit);
    const Time ttl_unit = row_layout_named_unit(layout, COLUMN_TTL);
    file->ttl_unit = ttl_unit > 0 ? ttl_unit : TIME_SECOND;
    file->duration_unit = spec->duration_unit > 0 ? spec->duration_unit
                                                  : row_layout_named_unit(layout, COLUMN_DURATION);
    if (file->duration_unit > 0 || !trace_file_has(file, COLUMN_DURATION))
        return;
    file->duration_unit = TIME_SECOND;
    if (file->times.unit != TIME_SECOND)
        input_fail(&file->input, NULL,
                   "the durations could be in seconds or in the unit of the times; set "
                   "'duration_unit', such as s or ms");
}

void trace_file_open(TraceFile *file, const TraceSpec *spec)
{
    *file = (TraceFile){.spec = spec, .joined = g_string_new(NULL)};
    fields_open(&file->fields);
    if (!input_open_seekable(&file->input, spec->path) ||
        !row_layout_find(spec, &file->input, &file->fields, &file->layout))
        return;
    file->operations = operations_list(spec, file->layout.format);
    for (TraceColumn column = COLUMN_SIZE + 1; column < TRACE_COLUMNS; column++)
        file->has_rare_columns |= trace_file_has(file, column);
    if (file->layout.format == TRACE_JSON_LINES && columns_are_searched(spec))
        file->late_fields = late_fields_open(spec, file->layout.names);
    choose_units(file);
}

void trace_file_close(TraceFile *file)
{
    g_clear_pointer(&file->late_fields, late_fields_close);
    fields_close(&file->fields);
    row_layout_close(&file->layout);
    time_parser_close(&file->times);
    g_clear_pointer(&file->operations, g_array_unref);
    g_string_free(file->joined, TRUE);
    g_free(file->omissions.first_bad_row);
    input_close(&file->input);
}

void trace_file_skip_to(TraceFile *file, uint64_t offset)
{
    const bool is_binary = file->spec->format == TRACE_ORACLE;
    if (input_seek(&file->input, is_binary ? offset - offset % sizeof(OracleRecord) : offset) &&
        !is_binary)
        input_next_line(&file->input);
}

static uint64_t named_key(const TraceFile *file, uint64_t hash, Text text)
{
    const uint64_t key = key_number(hash) | ABSENT_KEY >> 1;
    if (file->namer.name)
        file->namer.name(file->namer.context, key, text);
    return key;
}

__attribute__((noinline)) static uint64_t key_of_huge_number(const TraceFile *file, uint64_t number)
{
    char digits[sizeof "18446744073709551615"];
    const int length = file->namer.name ? g_snprintf(digits, sizeof digits, "%" PRIu64, number) : 0;
    return named_key(file, hash_number(number), (Text){digits, (size_t)length});
}

/* The top bit of a key means that it is absent, so an id that has it is hashed as text is. */
static inline uint64_t key_of_number(const TraceFile *file, uint64_t number)
{
    return key_is_absent(number) ? key_of_huge_number(file, number) : number;
}

static inline Text field_of(const TraceFile *file, TraceColumn column)
{
    return file->fields.list[file->layout.columns.field[column]];
}

/* The column's text, and after `separator` that of its second field, if it has one in this row. */
static inline Text joined_text(TraceFile *file, TraceColumn column, char separator)
{
    const Text first = field_of(file, column);
    const int joined = file->layout.columns.joined[column];
    if (joined == NO_FIELD || text_is_absent(file->fields.list[joined]))
        return first;
    const Text second = file->fields.list[joined];
    g_string_set_size(file->joined, first.length + 1 + second.length);
    char *text = file->joined->str;
    memcpy(text, first.start, first.length);
    text[first.length] = separator;
    memcpy(text + first.length + 1, second.start, second.length);
    return (Text){text, file->joined->len};
}

static inline bool read_key(TraceFile *file, uint64_t *key)
{
    const Text text = joined_text(file, COLUMN_KEY, '?');
    if (text.length == 0)
        return input_fail(&file->input, text.start,
                          "the key is empty; fill it in, or drop the row");
    if (key_text_as_number((KeyText){text.start, text.length}, key))
        *key = key_of_number(file, *key);
    else if (input_check_text(&file->input, text))
        *key = named_key(file, XXH3_64bits(text.start, text.length), text);
    else
        return false;
    return true;
}

/* Data frames write 512.0, and spreadsheets 5.12E+02. But 1.200 could be a thousand and more. */
static bool parse_whole_as_real(Text text, uint64_t *number)
{
    g_autofree char *copy = g_strndup(text.start, text.length);
    char *end = NULL;
    const double real = g_ascii_strtod(copy, &end);
    if (end != copy + text.length || !(real >= 0 && real <= UINT32_MAX))
        return false;
    *number = (uint64_t)llround(real);
    return g_str_has_suffix(copy, ".0") || (strpbrk(copy, "eE") && real == (double)*number);
}

static inline bool parse_whole(Text text, uint64_t *number)
{
    return digits_parse(text.start, text.length, number) || parse_whole_as_real(text, number);
}

static inline bool add_size(TraceFile *file, Text text, TraceRow *row)
{
    uint64_t bytes = 0;
    if (text_is_absent(text) ||
        (parse_whole(text, &bytes) && !__builtin_add_overflow(row->size, bytes, &row->size)))
        return true;
    return input_fail(&file->input, text.start,
                      "'%.*s' is not a size; write a whole number of bytes below 4GiB",
                      TEXT_SHOWN(text));
}

/* A size of 0 counts as 1. But a cache server's log may lack one, which fills.c then supplies. */
static inline bool read_size(TraceFile *file, TraceRow *row)
{
    const int joined = file->layout.columns.joined[COLUMN_SIZE];
    if (!add_size(file, field_of(file, COLUMN_SIZE), row) ||
        (joined != NO_FIELD && !add_size(file, file->fields.list[joined], row)))
        return false;
    if (row->size == 0 && file->layout.format != TRACE_REDIS_MONITOR)
        row->size = 1;
    return true;
}

static const char *field_name(const TraceFile *file, TraceColumn column)
{
    return file->layout.names->pdata[file->layout.columns.field[column]];
}

static bool is_left_out(const TraceFile *file, TraceColumn column)
{
    return file->layout.format == TRACE_JSON_LINES && field_of(file, column).length == 0 &&
           json_lines_lacks(&file->fields, field_name(file, column));
}

/* JSON often leaves out a field that has its default. But such a row could also be of another kind,
 * so it is played only if the scenario names the field. */
static bool accept_left_out(TraceFile *file, TraceColumn column, const char *meaning)
{
    return file->spec->columns[column] ||
           input_fail(&file->input, NULL,
                      "this row has no '%.60s'; add it, or set 'columns: {%s: %.60s}' to play such "
                      "a row as %s",
                      field_name(file, column), COLUMN_SETTINGS[column].name,
                      field_name(file, column), meaning);
}

/* A log leaves the operation empty in a row that is no request. HTTP's caches treat a method that
 * they do not know as one that changes things (RFC 9111, section 4.4). */
__attribute__((noinline)) static bool read_unknown_operation(TraceFile *file, Text text,
                                                             TraceRow *row)
{
    const LogFormat *log = file->layout.log;
    if (text.length == 0 && log && file->layout.width == 0) {
        row->operation = OPERATION_SKIP;
        return true;
    }
    if (is_left_out(file, COLUMN_OPERATION))
        return accept_left_out(file, COLUMN_OPERATION, "a read");
    if (text.length == 0)
        return input_fail(&file->input, text.start,
                          "the operation is empty; fill it in, or drop the row");
    if (log && log->is_http && !file->spec->columns[COLUMN_OPERATION]) {
        row->operation = OPERATION_WRITE;
        return true;
    }
    return input_check_text(&file->input, text) &&
           input_fail(&file->input, text.start,
                      "unknown operation '%.*s'; say what it is, as in 'operations: {read: "
                      "[%.*s]}', or write, delete or skip",
                      TEXT_SHOWN(text), TEXT_SHOWN(text));
}

static inline bool read_operation(TraceFile *file, TraceRow *row)
{
    const Text text = field_of(file, COLUMN_OPERATION);
    const OperationWord *word = operations_find(file->operations, text);
    if (!word)
        return read_unknown_operation(file, text, row);
    row->operation = word->operation;
    row->role = word->role;
    if (file->layout.format == TRACE_TWITTER && row->operation == OPERATION_READ &&
        text_is(file->fields.list[TWITTER_VALUE_SIZE], "0"))
        row->role = ROLE_MISS;
    return true;
}

static bool fail_as_late(TraceFile *file, const char *where, const char *what, Time time)
{
    return input_fail(&file->input, where,
                      "%s is %s before that of a row over %" PRIu64
                      " rows above; sort the file by time, or raise 'reorder'",
                      what, unit_format(UNIT_SECONDS, time_seconds(file->min_time - time)).text,
                      file->spec->reorder);
}

static inline bool read_time(TraceFile *file, Time *time)
{
    const Text text = joined_text(file, COLUMN_TIME, ' ');
    const char *cause = time_parse(&file->times, text, time);
    if (!cause)
        return *time >= file->min_time || fail_as_late(file, text.start, "this time", *time);
    input_fail(&file->input, text.start, "'%.*s' %s", TEXT_SHOWN(text), cause);
    return file->times.is_ambiguous && input_stop(&file->input);
}

static bool read_count(TraceFile *file, TraceRow *row)
{
    const Text text = field_of(file, COLUMN_COUNT);
    if (is_left_out(file, COLUMN_COUNT))
        return accept_left_out(file, COLUMN_COUNT, "one request");
    uint64_t count = 0;
    if (!parse_whole(text, &count) || count > UINT32_MAX)
        return input_fail(&file->input, text.start,
                          "'%.*s' is not a count of requests; write a whole number below 4G, or "
                          "set 'columns: {count: none}'",
                          TEXT_SHOWN(text));
    row->count = (uint32_t)count;
    return true;
}

/* Leaves `seconds` as it is if the row has no such value, which logs write as - or -1. A time of 0
 * becomes `zero`. */
static bool read_seconds(TraceFile *file, TraceColumn column, Time unit, float zero, float *seconds)
{
    const Text text = field_of(file, column);
    if (text_is_absent(text) || text_is(text, "-1"))
        return true;
    Time time = 0;
    const char *cause = duration_parse(unit, text, &time);
    *seconds = time > 0 ? (float)time_seconds(time) : zero;
    return !cause || input_fail(&file->input, text.start, "the %s '%.*s' %s",
                                COLUMN_SETTINGS[column].name, TEXT_SHOWN(text), cause);
}

__attribute__((noinline)) static bool read_rare_columns(TraceFile *file, TraceRow *row)
{
    if (trace_file_has(file, COLUMN_SOURCE)) {
        const Text source = field_of(file, COLUMN_SOURCE);
        row->source = (uint32_t)XXH3_64bits(source.start, source.length);
    }
    /* A service that takes no time must differ from one that was not recorded. */
    return (!trace_file_has(file, COLUMN_COUNT) || read_count(file, row)) &&
           (!trace_file_has(file, COLUMN_TTL) ||
            read_seconds(file, COLUMN_TTL, file->ttl_unit, 0, &row->ttl)) &&
           (!trace_file_has(file, COLUMN_DURATION) ||
            read_seconds(file, COLUMN_DURATION, file->duration_unit, FLT_MIN, &row->service_time));
}

/* Spreadsheets add empty fields at the ends of rows. */
static bool check_width(TraceFile *file)
{
    const Fields *fields = &file->fields;
    const size_t width = file->layout.width;
    if (width == 0)
        return fields->count >= fields->needed ||
               input_fail(&file->input, NULL, "this line ends before its field '%s'; complete it",
                          (const char *)file->layout.names->pdata[fields->needed - 1]);
    size_t count = fields->count;
    while (count > width && fields->list[count - 1].length == 0)
        count--;
    return count == width ||
           input_fail(&file->input, NULL, "this row has %zu field%s where %zu are expected; %s",
                      count, count == 1 ? "" : "s", width,
                      count < width ? "complete it, or get a whole copy if the file is truncated"
                                    : "quote any field that holds the delimiter");
}

/* Concatenated files repeat their header, perhaps with a byte order mark. */
static inline bool is_header_again(const TraceFile *file)
{
    const Text line = file->input.line;
    const size_t length = file->layout.header_length;
    return length > 0 &&
           (line.length == length || (line.length == length + strlen(BYTE_ORDER_MARK) &&
                                      line.start[0] == *BYTE_ORDER_MARK)) &&
           g_ascii_strncasecmp(text_end(line) - length, file->layout.header, length) == 0;
}

/* False for a header or a comment, and after a problem. */
static inline bool is_data_row(TraceFile *file)
{
    InputFile *input = &file->input;
    if (is_header_again(file) ||
        (file->late_fields && !late_fields_check(file->late_fields, &file->fields, input)))
        return false;
    /* Otherwise, any other header stops the run as a row without a time. */
    if ((!trace_file_has(file, COLUMN_TIME) || file->spec->skip_bad_rows) &&
        !row_layout_check_is_data(file->spec, &file->layout, &file->fields, input))
        return false;
    if (file->layout.format == TRACE_CLOUDFRONT && line_is_comment(input->line, COMMENTS_ANY))
        return text_starts_with(input->line, CLOUDFRONT_HEADER) &&
               (input_fail(input, NULL,
                           "these fields differ from those at the top; play each part alone") ||
                input_stop(input));
    return true;
}

/* False for a row that is not played, and after a problem. */
static inline bool read_fields(TraceFile *file, TraceRow *row)
{
    *row = (TraceRow){.count = 1};
    if (!is_data_row(file) || (file->fields.count != file->layout.width && !check_width(file)) ||
        (trace_file_has(file, COLUMN_TIME) && !read_time(file, &row->time)) ||
        (trace_file_has(file, COLUMN_OPERATION) && !read_operation(file, row)))
        return false;
    if (row->operation == OPERATION_SKIP &&
        !(row->role == ROLE_EXPIRE && trace_file_has(file, COLUMN_KEY) &&
          trace_file_has(file, COLUMN_TTL))) {
        file->omissions.not_requests++;
        return false;
    }
    return (!trace_file_has(file, COLUMN_KEY) || read_key(file, &row->key)) &&
           (!trace_file_has(file, COLUMN_SIZE) || read_size(file, row)) &&
           (!file->has_rare_columns || (read_rare_columns(file, row) && row->count > 0));
}

/* Returns whether the file goes on after the row that has a problem. */
static bool skip_bad_row(TraceFile *file)
{
    InputFile *input = &file->input;
    if (input->is_stopped)
        return false;
    if (!file->spec->skip_bad_rows) {
        g_autofree char *problem = input->problem;
        input->problem =
            g_strconcat(problem, ". With 'skip_bad_rows: true', such rows are passed over", NULL);
        return false;
    }
    if (file->omissions.bad_rows++ == 0)
        file->omissions.first_bad_row = g_strdup(input->problem);
    return input_recover(input);
}

static size_t read_text(TraceFile *file, TraceRow *rows, size_t max)
{
    size_t count = 0;
    while (count < max) {
        __builtin_prefetch(rows + count + ROWS_AHEAD, 1);
        const bool has_row = file->layout.next_row(&file->fields, &file->input);
        if (has_row && read_fields(file, &rows[count]))
            count++;
        else if (file->input.problem ? !skip_bad_row(file) : !has_row)
            break;
    }
    return count;
}

static bool fill_record(TraceFile *file)
{
    InputFile *input = &file->input;
    while ((size_t)(input->end - input->next) < sizeof(OracleRecord))
        if (!input_fill(input))
            return input->next < input->end &&
                   input_fail(input, NULL,
                              "record %" PRIu64 " is truncated, with %td of its %zu bytes; get a "
                              "whole copy, or check 'format'",
                              file->records + 1, input->end - input->next, sizeof(OracleRecord));
    return true;
}

__attribute__((noinline, cold)) static size_t fail_at_record(TraceFile *file, size_t index,
                                                             Time time)
{
    g_autofree char *what =
        g_strdup_printf("the time of record %" PRIu64, file->records + index + 1);
    return fail_as_late(file, NULL, what, time);
}

/* Converts the records that are in the buffer, and returns how many rows that gave. */
static size_t convert_records(TraceFile *file, TraceRow *rows, size_t max)
{
    const OracleRecord *records = (const void *)file->input.next;
    const size_t available = (size_t)(file->input.end - file->input.next) / sizeof *records;
    const size_t taken = MIN(available, max);
    const Time min_time = file->min_time;
    TraceRow *row = rows;
    for (const OracleRecord *record = records; record < records + taken; record++) {
        const Time time = GUINT32_FROM_LE(record->seconds) * TIME_SECOND;
        __builtin_prefetch(row + ROWS_AHEAD, 1);
        if (record->size == 0)
            continue;
        if (time < min_time)
            return fail_at_record(file, (size_t)(record - records), time);
        *row++ = (TraceRow){time, key_of_number(file, GUINT64_FROM_LE(record->id)),
                            GUINT32_FROM_LE(record->size), .count = 1, .operation = OPERATION_READ};
    }
    const size_t count = (size_t)(row - rows);
    file->input.next += taken * sizeof *records;
    file->records += taken;
    file->omissions.empty_records += taken - count;
    return count;
}

size_t trace_file_read(TraceFile *file, TraceRow *rows, size_t max)
{
    if (file->spec->format != TRACE_ORACLE)
        return file->input.problem ? 0 : read_text(file, rows, max);
    size_t count = 0;
    while (count < max && !file->input.problem && fill_record(file))
        count += convert_records(file, rows + count, max - count);
    return count;
}
