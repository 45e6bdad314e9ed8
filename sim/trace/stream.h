/* Streams a trace's rows in time order, in memory that does not grow with the file. A reorder
 * buffer sorts rows that are out of order by a bounded distance. Rows with equal times keep the
 * order of the file. */
#pragma once

#include "trace/fills.h"

struct TraceStream {
    /* A double buffer of `reorder` rows a half: the block that was handed out, and the one after
     * it. */
    TraceRow *rows;
    size_t held; /* rows read and not handed out, in the half at `held_at` */
    size_t held_at;
    bool has_begun;
    uint64_t rows_sorted; /* that have left the buffer, including fills */
    FillMatcher *fills;   /* NULL for most formats */
    TraceFile file;
};

/* This never fails: a problem with opening the file is returned by the first read. */
TraceStream *trace_stream_open(const TraceSpec *spec);
TraceBlock trace_stream_read(TraceStream *stream);
void trace_stream_close(void *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraceStream, trace_stream_close)

/* Of the rows that have been read from the file, the share that is no longer held back. */
double trace_stream_share_passed(const TraceStream *stream);

/* The three stream functions above, as a source for a workload. */
extern const TraceSource TRACE_FILES;
