/* A log taken at a cache server shows a cache-aside client at work: a read misses, and the client
 * then sets the key. The simulated cache makes its own fills, so that set is no request. It only
 * tells the size and TTL of the value, which reads do not carry.
 *
 * This stage takes rows in time order and holds each back for a few seconds of the trace. It drops
 * the fills, and gives each read the size and TTL of its fill, or else of the key's last set. */
#pragma once

#include "trace/trace_file.h"

typedef struct FillMatcher FillMatcher;

/* NULL if the file has nothing of the kind. It counts in the file's `omissions`. */
FillMatcher *fill_matcher_open(TraceFile *file);
void fill_matcher_close(FillMatcher *matcher);

size_t fill_matcher_held_rows(const FillMatcher *matcher);

/* Takes the next block, or an empty one at the end, and returns the rows that are now settled.
 * There may be none. They are valid until the next call. */
TraceBlock fill_matcher_pass(FillMatcher *matcher, TraceBlock block);
