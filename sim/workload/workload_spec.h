/* A workload as the scenario describes it. */
#pragma once

#include "tiers/tier_spec.h"
#include "workload/rate_curve.h"

typedef enum Pattern { PATTERN_POISSON, PATTERN_CONSTANT } Pattern;

typedef struct Bursts {
    Time at;
    Time every;
    uint64_t size; /* 0 without bursts */
} Bursts;

typedef struct OnOff {
    Delay active; /* unset without such periods */
    Delay idle;
} OnOff;

typedef struct ArrivalsSpec {
    Pattern pattern;
    Bursts bursts;
    OnOff on_off;
} ArrivalsSpec;

typedef struct Diurnal {
    double peak; /* 0 without a curve */
    Time period;
} Diurnal;

typedef struct WorkloadSpec {
    const char *name;
    const Value *to_name;
    const Value *via_names;
    double rate; /* of a curve, its mean */
    RateCurveSpec rate_curve;
    ArrivalsSpec arrivals;
    Diurnal diurnal;
    uint64_t clients;
    Delay think;
    uint64_t sources;
    KeysSpec keys;
    double write_share;
    double delete_share;
    Delay read_after_write;
    TraceSpec trace;
    double cost;
    CallSpec calls;

    /* Worked out from the rest of the scenario: */
    const Value *source; /* its map, for locating errors */
    uint16_t index;
    const TierSpec *to;
    const uint32_t *via;
    uint32_t via_count;
    Changes changes;
} WorkloadSpec;

extern const SettingType TYPE_RATE_OR_CURVE;
extern const SettingTable WORKLOAD_TABLES[];

/* Fills `spec` from `map`, all but what is worked out from the rest of the scenario. */
bool workload_spec_read(Reader *reader, const Value *map, WorkloadSpec *spec);

/* The mean seconds from the start of one active period to that of the next. */
static inline double on_off_cycle(const OnOff *on_off)
{
    return delay_typical(&on_off->active) + delay_typical(&on_off->idle);
}

/* Such periods begin with an active one at time 0. Others are under way by then. */
static inline bool on_off_is_regular(const OnOff *on_off)
{
    return on_off->active.kind == DELAY_CONSTANT && on_off->idle.kind == DELAY_CONSTANT;
}

/* The share of its requests that are not reads. */
static inline double workload_spec_changing_share(const WorkloadSpec *spec)
{
    if (spec->trace.file)
        return spec->trace.survey.changing_share;
    return spec->read_after_write.kind != DELAY_UNSET ? 0.5
                                                      : spec->write_share + spec->delete_share;
}

/* The rate of a closed loop whose requests take this many seconds, by Little's law. */
double workload_spec_closed_rate(const WorkloadSpec *spec, double latency);

/* The mean rate of requests that is expected before a run. Infinite for a loop that takes no time.
 */
double workload_spec_rate(const WorkloadSpec *spec, Time duration);
