/* Reads one time series from a Prometheus reply or a CSV file, either of which may hold several. */
#pragma once

#include "trace/time/times.h"
#include "workload/rate_curve.h"

typedef struct RateSample {
    Time time;
    double value; /* NaN where the export has none */
} RateSample;

typedef struct RateSeries {
    GArray *samples; /* in the order of the file */
    char *name;
    char *quantity;      /* what the values are: the column's name, or Prometheus's metric */
    char *full_label;    /* CloudWatch's, which has the statistic; or NULL */
    char *others;        /* a list of the names of the series that were not chosen; or NULL */
    bool is_named;       /* by a header, or by Prometheus */
    bool is_prometheus;  /* rather than CSV */
    bool has_rate_units; /* as in 500 req/s */
    TimeParser times;
} RateSeries;

/* Reads the series that `spec` picks. It needs closing even if this fails. */
bool rate_series_read(const RateCurveSpec *spec, InputFile *input, RateSeries *series);
void rate_series_close(RateSeries *series);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RateSeries, rate_series_close)
