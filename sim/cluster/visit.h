/* A request's way through one node: routing, the queue, a worker, and the reply. */
#pragma once

#include "cluster/tier.h"

/* The `call` of a tier's entrance. */
void visit_enter(Layer *entrance, Frame *parent);

/* Starts as many waiting visits as the node has free workers for. */
void visits_dispatch(Tier *tier, uint32_t node);

/* Refuses every visit that waits at these nodes or holds one of their workers. */
void visits_abort(Tier *tier, NodeRange nodes);

/* Multiplies what is left of each service that is under way at these nodes, and began at `since` or
 * later. */
void visits_stretch(Tier *tier, NodeRange nodes, Time since, double factor);

/* Counts the visits that are left after the drain as unfinished. */
void visits_close(Tier *tier);

/* For kinds: */

/* As visit_enter, at a node that the caller has chosen. */
void visit_enter_node(Tier *tier, Frame *parent, uint32_t node);

/* A random node of the request's `via`, or else of the tier's members. */
uint32_t visit_entry_node(Tier *tier, const Request *request);

/* Frees the visit's worker, if it holds one. */
void visit_release(Tier *tier, Visit *visit);

/* Frees its worker, and replies with its request's version. */
void visit_finish(Tier *tier, Visit *visit, Outcome outcome);

/* Reads or writes the tier's own data, and finishes ok. For the last tier of a chain. */
void visit_finish_with_data(Tier *tier, Visit *visit);

/* A `resume` that does so with a reply from the next tier. */
void visit_relay(Frame *frame, const Reply *reply);

/* A `resume` for a visit that has left its worker. It does not act on the reply, which may
 * therefore be dated ahead. */
void visit_pass_reply(Frame *frame, const Reply *reply);

/* Calls the next tier. */
static inline void visit_forward(Tier *tier, Visit *visit, void (*resume)(Frame *, const Reply *))
{
    visit->frame.resume = resume;
    visit->frame.unwatched_until = WATCHED;
    layer_call(tier->next, &visit->frame);
}
