/* A synthetic workload that resembles a trace. */
#pragma once

#include "trace/fit_arrivals.h"
#include "trace/fit_keys.h"
#include "trace/fit_on_off.h"

typedef struct Fit {
    TraceSurvey survey;
    bool is_rounded; /* its times are so coarse that several requests share each */
    Time length;
    Time window;
    uint64_t requests;
    uint64_t distinct_keys;
    const char *omissions; /* sentences on the rows that are not played, or NULL */
    double write_share;
    double delete_share;
    double invalidation_share; /* deletes at a cache server, which the workload has as writes */
    double mean_size;          /* 0 without sizes */
    /* In seconds, of the rows that have one; NaN without any. */
    double mean_ttl;
    double mean_service_time;
    KeysFit keys;
    ArrivalsFit arrivals;
    OnOff on_off; /* other arrivals to try; see fit_with_on_off */
} Fit;

/* The trace must have been surveyed. `rate` is for one without times. The celebrities' texts are in
 * the reader's arena. */
bool trace_fit(Reader *reader, const TraceSpec *spec, double rate, uint64_t max_bytes, Fit *fit);

/* The same fit, with its active and idle periods in place of any bursts or curve. */
Fit fit_with_on_off(const Fit *fit);

/* The workload's settings, but for `to`, as lines of YAML with `indent` spaces before each. For the
 * caller to g_free. */
char *fit_as_yaml(const Fit *fit, int indent);

/* Of a celebrity, as it is in the trace and safe for a terminal, for the caller to g_free. */
char *fit_key_name(const ListedKey *key);
