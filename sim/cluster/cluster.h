/* What all the components of one replication share. */
#pragma once

#include "cluster/frame.h"
#include "measure/journal.h"
#include "measure/series.h"

typedef struct Cluster Cluster;

/* See runaway.h. */
typedef struct LoopCount {
    uint64_t turns;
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

/* What tiers may need to know about the workload that a request came from. */
typedef struct Origin {
    const Component *to;
    const uint32_t *via;   /* the nodes of that tier which it can reach */
    uint32_t via_count;    /* 0 for all */
    const double *cost;    /* in a limiter's tokens */
    struct Sender *sender; /* see calls/sender.h */
} Origin;

struct Cluster {
    Clock clock;
    FramePool frames;
    /* No cut and no scenario event comes before this, so a reply due earlier may be dated ahead.
     * It stays 0 when event skipping is off. */
    Time horizon;
    Memory *memory;
    const Timeline *timeline;
    Journal *journal;
    uint64_t seed;
    uint64_t max_turns; /* of any one component's loops */
    bool is_first;      /* of the replications; it alone records what cannot be averaged */

    size_t workload_count;
    Origin *origins;        /* by Request.workload */
    Component **components; /* the tiers, then the workloads, in the scenario's order */

    bool may_abandon; /* some caller may stop waiting for its reply */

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

/* Replies now, with no value. */
static inline void cluster_finish(Cluster *cluster, Frame *frame, Outcome outcome)
{
    frame_finish(&cluster->frames, frame, &(Reply){.outcome = outcome, .at = cluster->clock.now});
}
