#include "routing/ring_curves.h"

#include "placement/circle.h"

#include <string.h>

/* Enough for 8 nodes of 256 points. */
enum { MAX_ARCS = 2049 };

void ring_curves_record(const Router *router, const char *name)
{
    if (!router->whole->scheme->is_circle)
        return;
    const Cluster *cluster = router->station->cluster;
    const Circle *circle = router->whole->state;
    CurvePoint *arcs = MEMORY_NEW(cluster->memory, CurvePoint, MAX_ARCS + 1);
    size_t arc_count = 0;
    double start = 0;
    for (const CirclePoint *point = circle->points; point <= circle->points + circle->count;
         point++) {
        const double end = MIN((double)point->position / circle->length, 1);
        const uint32_t node = circle_skip_unused(circle, point)->node;
        const bool is_new = arc_count == 0 || arcs[arc_count - 1].y != node;
        if (end > start && is_new && arc_count <= MAX_ARCS)
            arcs[arc_count++] = (CurvePoint){start, node};
        start = end;
    }
    if (arc_count <= MAX_ARCS)
        memcpy(journal_curve(cluster->journal, router->station->component->name, name, arc_count),
               arcs, arc_count * sizeof *arcs);
    memory_free(cluster->memory, arcs);
}
