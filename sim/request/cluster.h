/* What all the components of one replication share. */
#pragma once

#include "measure/journal.h"
#include "measure/series.h"
#include "request/frame.h"

typedef struct Cluster Cluster;

/* See runaway.h. */
typedef struct LoopCount {
    uint64_t iterations;
    uint64_t next_review;
    Time reviewed_at;
} LoopCount;

/* What workloads and tiers have in common; each begins with one. */
typedef struct Component {
    Cluster *cluster;
    const char *name;
    uint64_t seed;  /* for its random streams */
    void *settings; /* its own copy, which `set` events write to */
    void (*reconfigure)(struct Component *component); /* after they have */
    Recorder recorder;
    LoopCount loop_count;
} Component;

/* What tiers and edges may need of the workload that a request came from. */
typedef struct Origin {
    Component *workload;
    const Component *to;
    const uint32_t *via; /* the nodes of that tier which it can reach */
    uint32_t via_count;  /* 0 for all */
    const double *cost;  /* in a limiter's tokens */
    /* Gives `request` another of the workload's keys, without shifting its own traffic. */
    void (*draw_key)(Component *workload, Request *request);
    /* The request whose root frame is `client` sends this many attempts more, or fewer. */
    void (*count_attempts)(Frame *client, int64_t more);
    /* That request read a further key, and missed a write that was acknowledged at this time. */
    void (*note_missed_write)(Frame *client, Time acknowledged);
} Origin;

struct Cluster {
    Clock clock;
    FramePool frames;
    Memory *memory;
    const Timeline *timeline;
    Journal *journal;
    uint64_t seed;
    uint64_t max_iterations; /* of any one component's loops */
    bool is_first;           /* of the replications; it alone records what cannot be averaged */

    size_t workload_count;
    Origin *origins;        /* by Request.workload */
    Component **components; /* the tiers, then the workloads, in the scenario's order */

    bool may_abandon; /* set by whatever first lets a caller stop waiting for its reply */

    /* See routing/prefetch_hints.h. */
    struct PrefetchHints *no_hints; /* for the routers that have none of their own */
    uint32_t hint_count;
    uint32_t next_hint;

    uint32_t last_epoch;
    uint32_t process_count;
};

static inline Component component_make(Cluster *cluster, const char *name, void *settings,
                                       void (*reconfigure)(Component *))
{
    return (Component){.cluster = cluster,
                       .name = name,
                       .seed = seed_derive(cluster->seed, name),
                       .settings = settings,
                       .reconfigure = reconfigure};
}

/* The first of `count` numbers for Request.process that nothing else uses. */
static inline uint32_t cluster_new_processes(Cluster *cluster, uint64_t count)
{
    if (count >= UINT32_MAX - cluster->process_count)
        halt_bad_input(cluster->memory->halt, "there are over 4G sources in all; use fewer");
    const uint32_t first = cluster->process_count;
    cluster->process_count += (uint32_t)count;
    return first;
}

static inline const Origin *cluster_origin(const Cluster *cluster, const Request *request)
{
    assert_costly(request->workload < cluster->workload_count);
    return &cluster->origins[request->workload];
}

/* The opposite of frame_is_wanted, and free until the first timeout, hedge or crash. */
static inline bool cluster_has_abandoned(const Cluster *cluster, const Frame *frame)
{
    return cluster->may_abandon && !frame_is_wanted(frame);
}

/* The root frame of the request that `frame` works for; NULL if that has ended, or never was. */
static inline Frame *cluster_find_client(const Cluster *cluster, Frame *frame)
{
    const Component *workload = cluster_origin(cluster, &frame->request)->workload;
    while (frame && frame->owner != workload)
        frame = handle_frame(frame->parent);
    return frame;
}

/* Ends the frame with a reply that is due now, and has no value. */
static inline void cluster_finish(Cluster *cluster, Frame *frame, Outcome outcome)
{
    frame_finish(&cluster->frames, frame, &(Reply){.outcome = outcome, .at = cluster->clock.now});
}
