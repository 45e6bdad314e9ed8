/* Finds what must be known of a trace before a run, such as its columns, length and number of
 * requests, while reading as little of it as possible. */
#pragma once

#include "workload/trace_spec.h"

/* Reads a small file whole, and the two ends of a large one. The end of a compressed file can be
 * reached only by reading it all, which is done if `needs_end`. */
bool trace_survey(Reader *reader, const TraceSpec *spec, bool needs_end, TraceSurvey *survey);

/* Refuses a surveyed trace that is longer than any run. `rate` is for one without times. */
bool trace_check_length(Reader *reader, Location at, const TraceSpec *spec, double rate);

/* Records a TraceBlock's problem, and returns false. */
bool trace_report(Reader *reader, const char *problem);
