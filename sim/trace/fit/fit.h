/* Fits a synthetic workload to a trace: its arrivals, its keys and its mix of operations. */
#pragma once

#include "trace/fit/arrivals.h"
#include "trace/fit/keys.h"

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

/* Returns a copy of the fit that has on-off arrivals in place of any bursts or diurnal curve. */
Fit fit_with_on_off(const Fit *fit);

/* Returns all the workload's settings except `to`, as lines of YAML that are indented by `indent`
 * spaces. The caller must g_free them. */
char *fit_as_yaml(const Fit *fit, int indent);

/* Returns a celebrity's text from the trace, made safe for a terminal. The caller must g_free
 * it. */
char *fit_key_name(const ListedKey *key);
