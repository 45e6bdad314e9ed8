/* Reads a rate curve from the reply to a Prometheus range query, or from a CSV file of times and
 * values as Grafana and CloudWatch export them. */
#pragma once

#include "workload/rate_curve.h"

/* The curve is in `arena`, or NULL after a problem. `is_recognized` is optional, and is set either
 * way to whether the file looks like a curve: Prometheus's, or with a header and even steps. */
const RateCurve *rate_file_read(Reader *reader, Arena *arena, const RateCurveSpec *spec,
                                bool *is_recognized);
