#include "measure/latencies.h"

#include <math.h>

static const double QUANTILES[] = {0.5, 0.9, 0.99, 0.999};

static void add_cut_short(Latencies *latencies, uint64_t count, Time shortest)
{
    if (count > 0 && (latencies->cut_short == 0 || shortest < latencies->min_cut_short))
        latencies->min_cut_short = shortest;
    latencies->cut_short += count;
}

void latencies_record_not_ok(Latencies *latencies, Memory *memory, Outcome outcome, Time latency)
{
    if (outcome == OUTCOME_REJECTED) {
        latencies->rejected++;
        return;
    }
    histogram_record(&latencies->not_ok, memory, latency);
    add_cut_short(latencies, outcome != OUTCOME_FAILED, latency);
}

void latencies_add(Latencies *latencies, Memory *memory, const Latencies *other)
{
    histogram_add(&latencies->ok, memory, &other->ok);
    histogram_add(&latencies->not_ok, memory, &other->not_ok);
    latencies->rejected += other->rejected;
    add_cut_short(latencies, other->cut_short, other->min_cut_short);
}

void latencies_clear(Latencies *latencies)
{
    histogram_clear(&latencies->ok);
    histogram_clear(&latencies->not_ok);
    latencies->rejected = 0;
    latencies->cut_short = 0;
}

const Histogram *latencies_pooled(const Latencies *latencies, Memory *memory, Histogram *scratch)
{
    if (latencies->not_ok.count == 0)
        return &latencies->ok;
    histogram_clear(scratch);
    histogram_add(scratch, memory, &latencies->ok);
    histogram_add(scratch, memory, &latencies->not_ok);
    return scratch;
}

/* The bucket that holds the shortest censored latency may have a mean just below it. */
double latencies_exact_below(const Latencies *latencies)
{
    return latencies->cut_short > 0
               ? time_seconds(latencies->min_cut_short) * (1 - 1.0 / HISTOGRAM_ROW)
               : INFINITY;
}

/* For a statistic that depends on every request, such as the mean or the maximum. */
static LatencyFigure figure_of_all(const Latencies *latencies, double seconds)
{
    const bool is_all_ok = latencies->ok.count == latencies_requests(latencies);
    return (LatencyFigure){seconds, is_all_ok ? seconds : INFINITY, latencies->cut_short > 0};
}

LatencyFigure latencies_mean(const Latencies *latencies)
{
    const double ns = histogram_sum(&latencies->ok) + histogram_sum(&latencies->not_ok);
    return figure_of_all(latencies, ratio(ns, (double)latencies_samples(latencies)) / TIME_SECOND);
}

LatencyFigure latencies_max(const Latencies *latencies)
{
    const double seconds = time_seconds(MAX(latencies->ok.max, latencies->not_ok.max));
    return figure_of_all(latencies, latencies_samples(latencies) > 0 ? seconds : NAN);
}

LatencySummary latencies_summarise(const Latencies *latencies, Memory *memory, Histogram *scratch)
{
    enum { COUNT = G_N_ELEMENTS(QUANTILES) };
    double reported[COUNT];
    double with_not_ok[COUNT];
    const double *gated = reported;
    const double mean =
        histogram_quantiles(latencies_pooled(latencies, memory, scratch),
                            latencies_samples(latencies), QUANTILES, reported, COUNT);
    if (latencies->ok.count < latencies_requests(latencies)) {
        histogram_quantiles(&latencies->ok, latencies_requests(latencies), QUANTILES, with_not_ok,
                            COUNT);
        gated = with_not_ok;
    }

    LatencySummary summary;
    for (int i = 0; i < COUNT; i++)
        summary.figures[i] =
            (LatencyFigure){reported[i], gated[i], reported[i] >= latencies_exact_below(latencies)};
    summary.figures[LATENCY_MEAN] = figure_of_all(latencies, mean);
    summary.figures[LATENCY_MAX] = latencies_max(latencies);
    return summary;
}
