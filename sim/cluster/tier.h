/* A tier at run time: its placement, and nodes with workers and queues. What a request does at a
 * node is up to the tier's kind. */
#pragma once

#include "cluster/dataset.h"
#include "cluster/offered_load.h"
#include "cluster/tier_spec.h"
#include "engine/delay_buffer.h"
#include "measure/node_loads.h"
#include "measure/server_times.h"
#include "measure/tally.h"
#include "measure/trajectory.h"

typedef struct Foresight Foresight;
typedef struct Tier Tier;

typedef enum Stage { STAGE_WAITING, STAGE_SERVING, STAGE_RELEASED } Stage;

/* A request at a node. Its frame's owner is the Tier. */
typedef struct Visit {
    Frame frame;
    Time arrived;
    Time started; /* its service */
    Time ends;    /* its service, without any wait for the next tier */
    int64_t note; /* for the kind; starts at 0 */
    Stage stage;
    bool is_answered;
    bool is_directed; /* its node was chosen for it, and need not be its key's owner */
    bool is_timed;    /* its reply is yet to be counted in the tier's own times */
} Visit;
FRAME_TYPE(Visit);

/* Its first cache line is all that a visit needs, unless it waits. The counts are since the last
 * cut, and `busy_ns` and `waiting_ns` lack the ends of what is still under way. */
typedef struct Node {
    alignas(CACHE_LINE) uint64_t requests;
    uint64_t busy_ns;
    uint64_t served_ns; /* of the services that have ended */
    uint64_t wasted_ns; /* ... for callers who had left */
    uint64_t busy;
    uint64_t waiting;
    uint32_t outages; /* crashes in force */
    uint32_t slowings;
    bool is_member;
    bool is_ejected;      /* callers route around it */
    bool is_handing_over; /* it has left, and serves its keys until they have moved */

    uint64_t waiting_ns;
    uint64_t queue_max;
    int64_t unstarted; /* arrivals less the services that began */
    double slowdown;
    Frame *first_waiting;
    Frame *last_waiting;
} Node;

/* Consecutive nodes. */
typedef struct NodeRange {
    uint32_t first;
    uint32_t count;
} NodeRange;

static inline bool range_has(NodeRange range, uint32_t node)
{
    return node - range.first < range.count;
}

typedef enum Need { NEED_NEVER, NEED_OPTIONAL, NEED_ALWAYS } Need;

/* Where a read is served, and the foresight's guess at its record there. */
typedef struct Spot {
    uint32_t node;
    RecordId guess;
} Spot;

/* Does at once all that `start` and `served` would do for a read at this spot, and returns how long
 * after its service the reply comes. If that cannot be known, or is over `patience`, it changes
 * nothing and returns NOT_ANSWERED. See shortcut.h. */
typedef Time Answer(Tier *tier, const Request *request, Spot spot, Time patience, Version *version);
enum { NOT_ANSWERED = -1 };

/* A setting that has an effect only while some condition holds. */
typedef struct Prerequisite {
    const char *setting; /* NULL ends a list */
    bool (*is_met)(const TierSpec *spec);
    const char *otherwise; /* to follow "has no meaning": "without 'ttl'" */
} Prerequisite;

/* A kind is one file or folder in tiers/ that defines a `const TierKind`. */
struct TierKind {
    const char *name;
    const char *help;
    const Setting *settings;      /* within TierSpec.options; optional */
    const Metric *metrics;        /* whose subject is the Tier; optional */
    const char *const *headlines; /* those that the table shows unasked, ended by NULL; optional */
    const Prerequisite *prerequisites; /* optional */
    const char *placement;             /* the default scheme */
    Need next;
    bool answers_most;     /* so that few requests get further */
    bool only_serves;      /* a read that ends here needs nothing but its service, and a version */
    bool holds_data;       /* even without a cache in front */
    bool holds_copies;     /* so that a read may be stale */
    bool enters_anywhere;  /* its own entrance starts each request at visit_entry_node */
    bool spreads_hot_keys; /* it takes `hot_keys` */
    bool counts_tokens;    /* so that a workload's `cost` matters */
    bool holds_worker;     /* until `next` answers */

    /* Every callback is optional, but for `served`. */

    /* Refuses settings that contradict each other, once the whole scenario has been read. */
    void (*check)(Reader *reader, const TierSpec *spec);
    /* Whether it keeps requests waiting even with unlimited workers. */
    bool (*delays_requests)(const TierSpec *spec);
    /* Whether it acknowledges writes itself, and so decides their order. */
    bool (*orders_writes)(const TierSpec *spec);
    /* Changes the traffic that it serves into what it is expected to send to `next`. */
    void (*pass_on)(Arena *arena, const TierSpec *spec, Demand *demands, size_t count);
    /* The bytes that it is expected to need for its keys. */
    double (*expected_memory)(const TierSpec *spec, double seconds);
    /* The steps of set-up that it will count with halt_count_setup. */
    double (*expected_setup)(const TierSpec *spec);
    /* The seconds that a request typically spends between its nodes. */
    double (*network_time)(const TierSpec *spec);
    /* The ticks and messages a second that it has even without requests. */
    double (*idle_rate)(const TierSpec *spec);
    /* Whether it starts without the keys that would keep load off the tiers behind. */
    bool (*starts_cold)(const TierSpec *spec);
    /* Whether it starts as if the traffic had been running for a long time. */
    bool (*starts_warm)(const TierSpec *spec);

    /* Sets `tier->state`. `tier->next` lacks its coalescing yet, and may be wrapped. A kind
     * that does its own routing replaces `tier->entrance.call`. */
    void (*open)(Tier *tier);
    void (*reconfigure)(Tier *tier);
    /* The tallies are about to be added to the scopes of this cut. */
    void (*end_interval)(Tier *tier, const Interval *interval);
    /* The drain has ended, and the metrics are about to be read. */
    void (*close)(Tier *tier);

    /* Service starts. Returns true if `request.version` is now the whole answer: the visit then
     * ends ok after its service time, without `served`. */
    bool (*start)(Tier *tier, Visit *visit);
    /* Service has ended, and the visit still holds its worker. */
    void (*served)(Tier *tier, Visit *visit);
    Answer *answer;
    /* The visit's node is down. Without this, the visit fails. */
    void (*refused)(Tier *tier, Visit *visit);
    /* These nodes lose this share of what they keep in memory. */
    void (*forget)(Tier *tier, NodeRange nodes, double share);
    /* A join or leave has given the tier a new placement. */
    void (*members_changed)(Tier *tier);
    /* A crash of these nodes has begun or ended; tier_node_is_up says how each now is. */
    void (*outage)(Tier *tier, NodeRange nodes);
    /* This many keys are about to arrive. Must change nothing but the foresight's guesses. */
    void (*foresee)(const Tier *tier, Foresight *foresight, size_t count);
};

typedef struct Bookings Bookings;
typedef struct Change Change;
typedef struct HotKeys HotKeys;
typedef struct Relief Relief;

enum { UNSTEADY = -1 };

struct Tier {
    Component component;
    Layer entrance; /* the innermost layer of every call to it */
    const TierKind *kind;
    void *state; /* the kind's */
    Node *nodes;
    Placement *placement;
    uint32_t epoch; /* of the placement; no other in the replication has the same */
    Layer *next;    /* calls the tier behind */
    Tier *behind;
    Dataset *dataset;    /* that of the last tier in its chain */
    int64_t extra_reads; /* sent to `next` beyond one a call, for the kind to take and clear */
    ServerTimes times;
    uint64_t waiting; /* at all nodes */
    uint64_t queue_max;

    /* Kept by serving.c: */
    uint64_t revision;  /* counts the changes to its settings and nodes */
    Time steady_time;   /* of every service, or UNSTEADY */
    bool is_slowed;     /* at some node, or by contention */
    bool is_unobserved; /* nothing depends on when a worker becomes free */
    DelayBuffer service_times;
    Random write_random;
    Delay supplied_time; /* the `service_time` that the supply was drawn from */
    Lane *lane;

    /* These only save time: */
    Answer *answer;             /* the kind's, or NULL while it takes no shortcuts */
    Time patience;              /* of its calls */
    Bookings *bookings;         /* NULL if it takes none */
    bool has_watchful_callers;  /* for whom the order of replies at one instant may matter */
    Foresight **foresights;     /* by workload */
    Foresight *blank_foresight; /* for those that have none yet */

    Random placement_random;
    Balancer balancer;
    Relief *reliefs;     /* by node; see balancing.c */
    HotKeys *hot_keys;   /* NULL without any */
    Time *ejects_at;     /* by node, from the first outage on */
    Placement *whole;    /* `placement` as it would be with no node ejected */
    Placement *outgoing; /* the whole one before, while requests are compared with it */
    Change *changes;
    size_t change_count;
    size_t change_capacity;

    Tallies tallies; /* for the kind's metrics */
    Load *load;      /* pooled */
    NodeLoads node_loads;
    WorkSinceChange *work; /* by node */
    double total_work_ns;  /* of all the services so far */
    double total_started;
    Trajectory trajectory;
    uint32_t nodes_in_service; /* members that are up, as of the last cut */
    bool has_changed_nodes;    /* since the last cut, by joins, leaves or outages */
    TierSpec spec;
};

static inline Tier *tier_of_entrance(Layer *entrance)
{
    return CONTAINER_OF(entrance, Tier, entrance);
}

static inline Cluster *tier_cluster(const Tier *tier)
{
    return tier->component.cluster;
}

static inline Time tier_now(const Tier *tier)
{
    return tier->component.cluster->clock.now;
}

/* For a metric whose subject is a Tier. */
static inline const Tally *tier_tally(Reading reading)
{
    return &((const Tier *)reading.subject)->tallies.scopes[reading.scope];
}

/* The `value` of a metric that is one of the tally's sums. */
double tier_sum(Reading reading);

static inline bool tier_node_is_up(const Tier *tier, uint32_t node)
{
    return tier->nodes[node].outages == 0;
}

static inline bool tier_node_is_in_service(const Tier *tier, uint32_t node)
{
    const Node *state = &tier->nodes[node];
    return (state->is_member || state->is_handing_over) && tier_node_is_up(tier, node);
}

/* `behind` is the tier that `spec` names as its next, already open, or NULL. */
Tier *tier_open(Cluster *cluster, const TierSpec *spec, Tier *behind);

/* Where to look now for a visit's key: at its own node, unless it went there as the key's owner,
 * which may since have changed. */
uint32_t tier_holder(const Tier *tier, const Visit *visit);

void tier_end_interval(Tier *tier, const Interval *interval);
void tier_close(Tier *tier);
