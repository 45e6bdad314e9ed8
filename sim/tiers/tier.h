/* A tier at run time. It joins the parts that every tier has: a router, a station of nodes, and an
 * edge to the tier behind. What a request does at a node is up to the tier's kind. */
#pragma once

#include "call/edge.h"
#include "measure/tally.h"
#include "node/station_load.h"
#include "tiers/tier_spec.h"

struct Tier {
    Component component;
    void *state; /* the kind's */
    const TierKind *kind;
    Edge *next; /* NULL for the last tier of a chain */
    Tier *behind;
    Dataset *dataset; /* that of the last tier in its chain */
    Tallies tallies;  /* for the kind's metrics */
    Router router;
    Station station;
    StationLoad load;
    bool needs_ordered_replies; /* see tier_finish_opening */
    TierSpec spec;
};

/* `behind` is the tier that `spec` names as its next, already open, or NULL. */
Tier *tier_open(Cluster *cluster, const TierSpec *spec, Tier *behind);

/* Call once all of its callers are open. Those that depend on the order of replies at one instant,
 * or that may call while a service ends, have set `needs_ordered_replies`. */
void tier_finish_opening(Tier *tier);

/* Readies this tier for a batch of keys, and those behind it that most of the keys will reach. */
void tier_prefetch(Tier *tier, uint16_t first_hint, const uint64_t *keys, size_t count);

/* A node that leaves finishes the work that it has, and loses its memory. */
void tier_change_members(Tier *tier, NodeRange nodes, bool join);

void tier_end_interval(Tier *tier, const Interval *interval);
void tier_close(Tier *tier);

static inline Cluster *tier_cluster(const Tier *tier)
{
    return tier->component.cluster;
}

static inline Time tier_now(const Tier *tier)
{
    return tier->component.cluster->clock.now;
}

static inline bool tier_node_is_up(const Tier *tier, uint32_t node)
{
    return station_node_is_up(&tier->station, node);
}

/* For a metric whose subject is a Tier. */
static inline const Tally *tier_tally(Reading reading)
{
    return &((const Tier *)reading.subject)->tallies.scopes[reading.scope];
}

/* The `value` of a metric that is one of the tally's sums. */
double tier_sum(Reading reading);

/* For kinds: */

/* The tier of a frame that is a Visit. */
static inline Tier *visit_tier(const Frame *frame)
{
    return ((const Station *)frame->owner)->tier;
}

/* Calls the next tier, and has `resume` act on its reply. */
static inline void visit_forward(Tier *tier, Visit *visit, void (*resume)(Frame *, const Reply *))
{
    visit->frame.resume = resume;
    visit->frame.early_reply_until = NO_EARLY_REPLY;
    edge_call(tier->next, &visit->frame);
}

/* For a `start` whose `served` would at once call the next tier. At a station that takes no time,
 * this makes the first half of that call now. If the next tier then answers in no time either, it
 * returns true, and the request has needed no frame. Otherwise `served` must make the call as
 * usual.
 */
static inline bool tier_call_inline(Tier *tier, const Request *request, Version *version)
{
    if (!station_is_instant(&tier->station) || !edge_can_admit(tier->next, request))
        return false;
    const Admission admission = router_admit(tier->next->target, NULL, request, 0);
    if (admission.state != ADMISSION_REPLIED) {
        router_hold_admission(tier->next->target, admission);
        return false;
    }
    *version = admission.version;
    return true;
}

/* A `served` for the last tier of a chain: it reads or writes the data, and finishes ok. */
void tier_finish_with_data(Tier *tier, Visit *visit);

/* The metrics that every tier has. Their subject is a Tier. */
extern const Metric BALANCE_METRICS[];
extern const Metric SERVER_METRICS[];
