/* A workload at run time: it makes requests, and records what becomes of them. */
#pragma once

#include "cluster/pauses.h"
#include "cluster/tier.h"

#include "measure/request_stats.h"
#include "workload/arrivals.h"
#include "workload/replay.h"

typedef struct Workload Workload;

typedef struct BurstTimer {
    Actor actor;
    Workload *workload;
} BurstTimer;

typedef struct ClosedLoop {
    uint64_t started; /* clients numbered below this have been started */
    Pauses *pauses;
    bool *is_active;
    size_t capacity;
} ClosedLoop;

struct Workload {
    Component component;
    Arrivals arrivals;
    Layer *calls;
    Tier *tier;
    Time patience;                                          /* for a shortcut */
    void (*first_resume)(Frame *frame, const Reply *reply); /* of an open loop's arrival */
    Random pause_random;                                    /* for `think` or `read_after_write` */
    Lane *pause_lane;
    RequestStats request_stats;
    Traffic traffic;
    Replay *replay; /* NULL without a trace; with one, it plans the arrivals */
    BurstTimer bursts;
    ClosedLoop loop;
    WorkloadSpec spec;
};

/* `earlier` are the workloads that are already open. */
Workload *workload_open(Cluster *cluster, const WorkloadSpec *spec, Tier *tier,
                        Workload *const *earlier, size_t earlier_count);

/* Ends the requests that are still in flight as unfinished, and readies the metrics. */
void workload_close(Workload *workload);
