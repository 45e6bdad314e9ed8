#include "trace/stream.h"

#include "base/checks.h"

TraceStream *trace_stream_open(const TraceSpec *spec)
{
    assert(spec->reorder > 0);
    TraceStream *stream = g_new0(TraceStream, 1);
    stream->rows = g_new(TraceRow, 2 * spec->reorder);
    trace_file_open(&stream->file, spec);
    stream->fills = fill_matcher_open(&stream->file);
    return stream;
}

void trace_stream_close(void *stream)
{
    TraceStream *own = stream;
    g_clear_pointer(&own->fills, fill_matcher_close);
    trace_file_close(&own->file);
    g_free(own->rows);
    g_free(stream);
}

static int by_time(const void *a, const void *b, void *unused)
{
    (void)unused;
    const Time first = ((const TraceRow *)a)->time;
    const Time second = ((const TraceRow *)b)->time;
    return (first > second) - (first < second);
}

/* Insertion sort is quickest for a log that is nearly in order. If it makes too many moves, GLib's
 * merge sort takes over. Both are stable. */
static void sort(TraceRow *rows, size_t count)
{
    enum { MAX_MOVES_PER_ROW = 64 };
    size_t moves = 0;
    for (size_t i = 1; i < count; i++) {
        const TraceRow row = rows[i];
        size_t place = i;
        for (; place > 0 && rows[place - 1].time > row.time; place--)
            rows[place] = rows[place - 1];
        rows[place] = row;
        moves += i - place;
        if (moves > MAX_MOVES_PER_ROW * count) {
            g_qsort_with_data(rows, (gint)count, sizeof *rows, by_time, NULL);
            return;
        }
    }
}

/* Fills half of the buffer a little at a time, so that the rows are checked while they are in the
 * processor's cache. */
static size_t read_half(TraceFile *file, TraceRow *rows, Time since, bool *is_in_order)
{
    enum { BATCH_SIZE = 512 };
    const size_t half = file->spec->reorder;
    size_t count = 0;
    bool ok = true;
    for (size_t added = 0;
         (added = trace_file_read(file, rows + count, MIN(half - count, BATCH_SIZE))) > 0;) {
        for (const size_t end = count + added; count < end; count++) {
            ok &= rows[count].time >= since;
            since = rows[count].time;
        }
    }
    *is_in_order = ok;
    return count;
}

/* Sorts the two halves as one, leaving the earlier rows in the first. */
static void sort_halves(TraceStream *stream, size_t added)
{
    TraceRow *rows = stream->rows;
    for (size_t i = 0; stream->held_at > 0 && i < stream->held; i++) {
        const TraceRow held = rows[stream->held_at + i];
        rows[stream->held_at + i] = rows[i];
        rows[i] = held;
    }
    stream->held_at = 0;
    sort(rows, stream->held + added);
}

static TraceBlock read_sorted(TraceStream *stream)
{
    TraceFile *file = &stream->file;
    const size_t half = file->spec->reorder;
    if (!stream->has_begun) {
        stream->has_begun = true;
        stream->held = trace_file_read(file, stream->rows, half);
        sort(stream->rows, stream->held);
    }
    TraceRow *fresh = stream->rows + half - stream->held_at;
    bool is_in_order = true;
    const size_t added =
        stream->held == half
            ? read_half(file, fresh, stream->rows[stream->held_at + half - 1].time, &is_in_order)
            : 0;
    if (file->input.problem)
        return (TraceBlock){.problem = file->input.problem, .omissions = &file->omissions};
    if (!is_in_order)
        sort_halves(stream, added);

    const TraceBlock block = {stream->rows + stream->held_at, stream->held, NULL, &file->omissions};
    if (block.count > 0)
        file->min_time = block.rows[block.count - 1].time;
    stream->held_at = half - stream->held_at;
    stream->held = added;
    stream->rows_sorted += block.count;
    return block;
}

TraceBlock trace_stream_read(TraceStream *stream)
{
    for (;;) {
        const TraceBlock sorted = read_sorted(stream);
        if (!stream->fills || sorted.problem)
            return sorted;
        const TraceBlock settled = fill_matcher_pass(stream->fills, sorted);
        if (settled.count > 0 || sorted.count == 0)
            return settled;
    }
}

double trace_stream_share_passed(const TraceStream *stream)
{
    const size_t awaiting_fills = stream->fills ? fill_matcher_held_rows(stream->fills) : 0;
    return (double)(stream->rows_sorted - awaiting_fills) /
           (double)(stream->rows_sorted + stream->held);
}

const TraceSource TRACE_FILES = {trace_stream_open, trace_stream_read, trace_stream_close};
