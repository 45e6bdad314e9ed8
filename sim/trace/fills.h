/* Removes cache fills from a log that was taken at a cache server. Under cache-aside, a client
 * whose read misses then sets the key. The simulated cache makes its own fills, so that set must
 * not be replayed as a request. It only supplies the value's size and TTL, which reads do not
 * carry.
 *
 * The matcher takes rows in time order, and holds each back for a few seconds of the trace's time.
 * It drops the fills, and gives each read the size and TTL of its fill, or else of the key's last
 * set. */
#pragma once

#include "trace/trace_file.h"

typedef struct FillMatcher FillMatcher;

/* Returns NULL if the file needs no matching. The matcher adds to the file's `omissions`. */
FillMatcher *fill_matcher_open(TraceFile *file);
void fill_matcher_close(FillMatcher *matcher);

size_t fill_matcher_held_rows(const FillMatcher *matcher);

/* Takes the next block, or an empty one at the end, and returns the rows that are now final. There
 * may be none. They are valid until the next call. */
TraceBlock fill_matcher_pass(FillMatcher *matcher, TraceBlock block);
