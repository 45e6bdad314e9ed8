#include "measure/node_timeline.h"

#include <assert.h>
#include <string.h>

/* Stale reads that are nearer than the duration divided by this share a stretch, so it is also
 * about the most stretches that a node can have. */
enum { RESOLUTION = 400 };
enum { MAX_CHANGES = 400 };

typedef struct PointList {
    CurvePoint *points;
    size_t count;
    size_t capacity;
} PointList;

struct NodeTimeline {
    Memory *memory;
    Time duration;
    PointList states[NODE_TIMELINE_MAX_NODES];
    PointList stale[NODE_TIMELINE_MAX_NODES];
};

static void append(Memory *memory, PointList *list, CurvePoint point)
{
    list->points = memory_reserve(memory, list->points, &list->capacity, list->count, sizeof point);
    list->points[list->count++] = point;
}

NodeTimeline *node_timeline_create(Memory *memory, uint32_t node_count, Time duration)
{
    assert(node_count <= NODE_TIMELINE_MAX_NODES);
    NodeTimeline *timeline = MEMORY_NEW(memory, NodeTimeline, 1);
    timeline->memory = memory;
    timeline->duration = duration;
    for (uint32_t node = 0; node < node_count; node++)
        append(memory, &timeline->states[node], (CurvePoint){0, NODE_STATE_CONNECTED});
    return timeline;
}

void node_timeline_set_state(NodeTimeline *timeline, uint32_t node, Time now, int64_t state)
{
    PointList *states = &timeline->states[node];
    CurvePoint *last = &states->points[states->count - 1];
    CurvePoint change = {time_seconds(now), (double)state};
    assert(change.x >= last->x);
    if (now >= timeline->duration || last->y == change.y || last->y == NODE_STATE_UNRECORDED)
        return;
    if (last->x == change.x) {
        last->y = change.y;
        return;
    }
    if (states->count == MAX_CHANGES)
        change.y = NODE_STATE_UNRECORDED;
    append(timeline->memory, states, change);
}

void node_timeline_add_stale_read(NodeTimeline *timeline, uint32_t node, Time began)
{
    if (began >= timeline->duration)
        return;
    PointList *stale = &timeline->stale[node];
    const double time = time_seconds(began);
    if (stale->count > 0 &&
        time - stale->points[stale->count - 1].y <= time_seconds(timeline->duration) / RESOLUTION)
        stale->points[stale->count - 1].y = time;
    else
        append(timeline->memory, stale, (CurvePoint){time, time});
}

static void record_list(const PointList *list, Journal *journal, const char *owner,
                        const char *name)
{
    if (list->count > 0)
        memcpy(journal_curve(journal, owner, name, list->count), list->points,
               list->count * sizeof(CurvePoint));
}

void node_timeline_record(const NodeTimeline *timeline, uint32_t node, Journal *journal,
                          const char *owner)
{
    record_list(&timeline->states[node], journal, owner, "state");
    record_list(&timeline->stale[node], journal, owner, "stale");
}
