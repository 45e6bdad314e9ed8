#include "cluster/ring_curves.h"

#include "placement/circle.h"

#include <string.h>

/* Enough for 8 nodes of 256 points. */
enum { MAX_ARCS = 2049 };

static void record_arcs(const Tier *tier, const char *name)
{
    if (!tier->whole->scheme->is_circle)
        return;
    const Cluster *cluster = tier_cluster(tier);
    const Circle *circle = tier->whole->state;
    CurvePoint *arcs = MEMORY_NEW(cluster->memory, CurvePoint, MAX_ARCS + 1);
    size_t arc_count = 0;
    double start = 0;
    for (const Point *point = circle->points; point <= circle->points + circle->count; point++) {
        const double end = MIN((double)point->position / circle->length, 1);
        const uint32_t node = circle_skip_unused(circle, point)->node;
        const bool is_new = arc_count == 0 || arcs[arc_count - 1].y != node;
        if (end > start && is_new && arc_count <= MAX_ARCS)
            arcs[arc_count++] = (CurvePoint){start, node};
        start = end;
    }
    if (arc_count <= MAX_ARCS)
        memcpy(journal_curve(cluster->journal, tier->spec.name, name, arc_count), arcs,
               arc_count * sizeof *arcs);
    memory_free(cluster->memory, arcs);
}

void ring_curves_record(const Tier *tier)
{
    record_arcs(tier, "ring");
}

void ring_curves_record_change(const Tier *tier)
{
    record_arcs(tier, "ring_after");
}
