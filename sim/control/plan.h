/* Turning events into actions. */
#pragma once

#include "control/event.h"

/* Fills `planner->actions` in time order, and gives each event the span for which it lasts. */
bool plan_events(Planner *planner, const EventSpec *events, size_t count, Span *spans);

/* For kinds: */

/* What `db` or `db/0` refers to. */
typedef struct Target {
    TierSpec *tier;
    const char *node_name; /* NULL for the whole tier */
    NodeRange nodes;
} Target;

/* Finds the tier, and leaves `nodes` empty. */
bool plan_tier(Planner *planner, const Value *text, Target *target);
/* Finds the nodes too: the one named, or all that the tier has had so far. */
bool plan_target(Planner *planner, const Value *text, Target *target);

/* Adds `action` at the start of `when`, and a copy with `undo` at its end if it has one. The
 * descriptions follow the event's target: "crashes". */
void plan_pair(Planner *planner, Action action, TimeRange when,
               void (*undo)(Cluster *cluster, const Action *action), const char *undo_description);

/* An action on `target`, to be completed with `apply` and a description. */
static inline Action action_on(const EventSpec *event, const Target *target)
{
    return (Action){.event = event, .component = target->tier->index, .nodes = target->nodes};
}
