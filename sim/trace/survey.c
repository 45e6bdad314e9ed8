#include "trace/survey.h"

#include "base/words.h"
#include "request/request.h"
#include "trace/stream.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>

/* A file of up to SMALL_BYTES is checked whole before a run, which takes negligible time. */
enum { SMALL_BYTES = 8 << 20, TAIL_BATCH = 1024, HEAD_ROWS = 100000 };

bool trace_report(Reader *reader, const char *problem)
{
    /* It begins with its own location. */
    const char *cause = strstr(problem, ": ");
    assert(cause);
    g_autofree char *location = g_strndup(problem, (size_t)(cause - problem));
    return reader_fail(reader, (Location){.file = location}, "%s", cause + 2);
}

/* Counts are totals over an interval, which is taken to be the least gap between two times. */
static Time min_gap(TraceBlock block, Time shortest)
{
    for (const TraceRow *row = block.rows + 1; row < block.rows + block.count; row++)
        if (row->time != row[-1].time)
            shortest = MIN(shortest, row->time - row[-1].time);
    return shortest;
}

static void add_block(TraceSurvey *survey, TraceBlock block, Time step)
{
    if (survey->requests == 0)
        survey->first = block.rows[0].time;
    survey->last = block.rows[block.count - 1].time;
    survey->tick = MIN(survey->tick, MAX(step, TIME_SECOND));
    double changes = survey->changing_share * (double)survey->requests;
    for (const TraceRow *row = block.rows; row < block.rows + block.count; row++) {
        survey->requests += row->count;
        changes += row->operation != OPERATION_READ ? row->count : 0;
        while ((row == block.rows || row->time != row[-1].time) && row->time % survey->tick != 0)
            survey->tick = survey->tick > TIME_SECOND ? TIME_SECOND : survey->tick / 10;
    }
    survey->changing_share = changes / (double)survey->requests;
}

/* The latest time in the last `share` of the file, or -1 if that part cannot be read alone. */
static Time latest_in_tail(const TraceSpec *spec, double share)
{
    g_autofree TraceFile *file = g_new(TraceFile, 1);
    trace_file_open(file, spec);
    if (!file->input.problem)
        trace_file_skip_to(file, (uint64_t)((double)file->input.file_bytes * (1 - share)));
    TraceRow rows[TAIL_BATCH];
    Time latest = -1;
    for (size_t count = 0; (count = trace_file_read(file, rows, TAIL_BATCH)) > 0;)
        for (size_t i = 0; i < count; i++)
            latest = MAX(latest, rows[i].time);
    latest = file->input.problem ? -1 : latest;
    trace_file_close(file);
    return latest;
}

/* Completes the survey from the rows so far, if that can be done. */
static bool extrapolate(const TraceStream *stream, bool needs_end, TraceSurvey *survey)
{
    const InputFile *input = &stream->file.input;
    if (input->is_drained || input->file_bytes <= SMALL_BYTES || !survey->has[COLUMN_TIME] ||
        (input->is_compressed && needs_end))
        return false;
    const double share = input_progress(input);
    const double scale = 1 / (trace_stream_share_passed(stream) * share);
    const double span = (double)(survey->last - survey->first) * scale;
    const Time last = input->is_compressed ? time_add(survey->first, time_round(span))
                                           : latest_in_tail(stream->file.spec, fmin(share, 1));
    if (last < survey->last)
        return false;
    survey->last = last;
    survey->requests = (uint64_t)fmin((double)survey->requests * scale, 0x1p63);
    return true;
}

typedef struct SurveyProgress {
    bool is_whole;
    Time count_interval; /* TIME_NEVER until there are two times */
} SurveyProgress;

/* Reads rows until the rest can be extrapolated, or to the end. Returns false after a problem,
 * which is then in the stream's input. */
static bool read_rows(TraceStream *stream, bool needs_end, TraceSurvey *survey,
                      SurveyProgress *progress)
{
    bool has_passed_head = false;
    for (TraceBlock block; (block = trace_stream_read(stream)).count > 0;) {
        add_block(survey, block, stream->file.times.step);
        if (survey->has[COLUMN_COUNT])
            progress->count_interval = min_gap(block, progress->count_interval);
        if (has_passed_head || stream->rows_sorted < HEAD_ROWS)
            continue;
        has_passed_head = true;
        if (extrapolate(stream, needs_end, survey))
            return true;
    }
    progress->is_whole = true;
    return !stream->file.input.problem;
}

static bool check_time_unit(Reader *reader, const TraceFile *file, const TraceSurvey *survey)
{
    const bool has_fractions = survey->tick < TIME_SECOND;
    const TraceTimeRange range = {survey->first, survey->last, has_fractions,
                                  .is_sparse =
                                      !has_fractions && trace_requests_per_tick(survey) < 0.5};
    const char *ambiguity =
        survey->has[COLUMN_TIME] ? time_parser_check_unit(&file->times, range) : NULL;
    return !ambiguity || reader_fail(reader, (Location){.file = file->input.name}, "%s", ambiguity);
}

/* As "time from 'ts' (in seconds)". */
static char *describe_column(const TraceFile *file, TraceColumn column)
{
    const RowLayout *layout = &file->layout;
    GString *text = g_string_new(COLUMN_SETTINGS[column].name);
    g_string_append_printf(text, " from '%.40s'",
                           (const char *)layout->names->pdata[layout->columns.field[column]]);
    const int joined = layout->columns.joined[column];
    if (joined != NO_FIELD)
        g_string_append_printf(text, column == COLUMN_KEY ? " and any '%.40s'" : " and '%.40s'",
                               (const char *)layout->names->pdata[joined]);
    if (column == COLUMN_TIME) {
        g_autofree char *notation = time_parser_describe(&file->times);
        g_string_append_printf(text, " (%s)", notation);
    } else if (column == COLUMN_TTL || column == COLUMN_DURATION) {
        g_autofree char *unit =
            time_unit_describe(column == COLUMN_TTL ? file->ttl_unit : file->duration_unit);
        g_string_append_printf(text, " (in %s)", unit);
    }
    return g_string_free(text, FALSE);
}

/* The format, columns and units that the rows were read with, and the fields that were left. */
static char *describe_file(const TraceFile *file)
{
    const RowLayout *layout = &file->layout;
    if (layout->format == TRACE_KEYS)
        return g_strdup("keys, one on each line.");
    g_autoptr(GString) text = g_string_new(TRACE_FORMATS[layout->format]);
    const char *separator = ": ";
    for (TraceColumn column = 0; column < TRACE_COLUMNS; column++) {
        if (!trace_file_has(file, column))
            continue;
        g_autofree char *taken = describe_column(file, column);
        g_string_append_printf(text, "%s%s", separator, taken);
        separator = ", ";
    }
    g_string_append(text, trace_file_has(file, COLUMN_KEY) ? "." : ", and no key.");
    g_autofree char *unused = columns_list_unused(&layout->columns, layout->log, layout->names);
    if (unused)
        g_string_append_printf(text, " Not used: %s.", unused);
    if (layout->is_header_guessed)
        g_string_append_printf(
            text, " Line %" PRIu64 " was taken for its header; 'header: true' confirms that.",
            layout->lines_before_rows);
    return words_printable(text->str);
}

bool trace_survey(Reader *reader, const TraceSpec *spec, bool needs_end, TraceSurvey *survey)
{
    g_autoptr(TraceStream) stream = trace_stream_open(spec);
    TraceFile *file = &stream->file;
    *survey = (TraceSurvey){
        .format = file->layout.format, .lacks_key = file->layout.lacks_key, .tick = TIME_NEVER};
    for (TraceColumn column = 0; column < TRACE_COLUMNS; column++)
        survey->has[column] = trace_file_has(file, column);

    SurveyProgress progress = {.count_interval = TIME_NEVER};
    if (!read_rows(stream, needs_end, survey, &progress)) {
        if (file->input.file_bytes <= SMALL_BYTES)
            input_look_for_damage(&file->input);
        return trace_report(reader, file->input.problem);
    }
    g_autofree char *omissions = trace_omissions_describe(&file->omissions);
    if (survey->requests == 0)
        return reader_fail(reader, (Location){.file = file->input.name},
                           "this trace has no rows to play; check how it was made%s%s",
                           omissions ? ". " : "", omissions ? omissions : "");
    if (!check_time_unit(reader, file, survey))
        return false;
    survey->has_numeric_times = file->times.has_numbers;
    survey->has_local_dates = file->times.has_local_dates;
    g_autofree char *description = describe_file(file);
    survey->description = arena_copy(reader->memo_arena, description);
    if (survey->has[COLUMN_COUNT] && survey->has[COLUMN_TIME]) {
        if (progress.count_interval != TIME_NEVER)
            survey->tick = progress.count_interval;
        survey->description =
            arena_printf(reader->memo_arena, "%s Each count is of the requests in %s.", description,
                         unit_format(UNIT_SECONDS, time_seconds(survey->tick)).text);
    }
    if (progress.is_whole && omissions)
        survey->omissions = arena_copy(reader->memo_arena, omissions);
    return true;
}

bool trace_check_length(Reader *reader, Location at, const TraceSpec *spec, double rate)
{
    const double seconds = time_seconds(trace_length(spec, rate));
    return seconds <= LONGEST_SECONDS ||
           reader_fail(reader, at, "this trace takes %s to play, and the most is %s; %s",
                       unit_format(UNIT_SECONDS, seconds).text,
                       unit_format(UNIT_SECONDS, LONGEST_SECONDS).text,
                       spec->survey.has[COLUMN_TIME]
                           ? "look for a row with a stray time, such as 0, or check 'time_unit'"
                           : "raise 'rate'");
}
