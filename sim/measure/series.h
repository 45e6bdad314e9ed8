/* Time series of metrics. Each point keeps the extremes of its windows as well as its mean, so that
 * downsampling loses no spike. */
#pragma once

#include "measure/timeline.h"
#include "schema/metric.h"

typedef struct SeriesPoint {
    double mean; /* the metric over the whole point */
    double min;  /* over any one window in it */
    double max;
} SeriesPoint;

/* A metric of one subject. */
typedef struct Probe {
    const Metric *metric;
    const void *subject;
} Probe;

static inline Reading probe_reading(Probe probe, size_t scope)
{
    return (Reading){probe.subject, scope, probe.metric->which};
}

typedef struct Track {
    Probe probe;
    SeriesPoint *points; /* one for each point of the timeline, all NaN to begin with */
} Track;

/* The series of one component. Starts zeroed. */
typedef struct Recorder {
    Track *tracks;
    size_t count;
    size_t capacity;
    size_t point;
} Recorder;

void recorder_track(Recorder *recorder, Memory *memory, Track track);

/* Call with each interval in order, once its counts are in the scopes. Afterwards, clear
 * SCOPE_WINDOW and SCOPE_POINT if the interval ends them. */
void recorder_sample(Recorder *recorder, const Interval *interval);
