#include "measure/series.h"

#include <math.h>

void recorder_track(Recorder *recorder, Memory *memory, Track track)
{
    recorder->tracks = memory_reserve(memory, recorder->tracks, &recorder->capacity,
                                      recorder->count, sizeof(Track));
    recorder->tracks[recorder->count++] = track;
}

void recorder_sample(Recorder *recorder, const Interval *interval)
{
    for (size_t i = 0; interval->ends_window && i < recorder->count; i++) {
        const Probe probe = recorder->tracks[i].probe;
        SeriesPoint *point = &recorder->tracks[i].points[recorder->point];
        const double value = probe.metric->value(probe_reading(probe, SCOPE_WINDOW));
        point->min = fmin(point->min, value);
        point->max = fmax(point->max, value);
        if (interval->ends_point)
            point->mean = probe.metric->value(probe_reading(probe, SCOPE_POINT));
    }
    recorder->point += interval->ends_point;
}
