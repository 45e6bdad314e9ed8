/* Points on a circle of 2^64 positions. A position belongs to the first point at or after it. */
#pragma once

#include "placement/placement.h"

typedef struct Point {
    uint64_t position;
    uint32_t node;
    uint32_t ordinal; /* among its node's points, if they come from a PointRule */
} Point;

typedef struct Circle {
    Point *points; /* in order, followed by the first again, at the last position */
    size_t count;
    uint32_t *first_in_sector; /* the circle is cut into equal sectors, to find a point at once */
    unsigned sector_shift;
    /* A small circle is also cut into slivers. Most hold no point, and so have one owner. */
    uint16_t *sliver_owners;
    unsigned sliver_shift;
    double length; /* 2^64, unless keys reach only part of the way round */

    /* See shared_circle.h. The arrays are by node. */
    Placement *writer;      /* whose memory the points are in */
    uint32_t node_end;      /* every node's index is below this */
    const uint32_t *drawn;  /* how many points each has; NULL if that is not known */
    const uint32_t *quotas; /* how many of them are in use; NULL if all are */
} Circle;

enum { CIRCLE_MAX_POINTS = 50000000 };

/* Refuses too many points. The `remedy` ends the message. */
bool circle_check_size(Reader *reader, Location at, double points, const char *remedy);

/* Copies `points`, which may be in any order. Of two at one position, the earlier one wins. */
Circle *circle_create(Placement *placement, const Point *points, size_t count);

/* Of a circle that is built anew for each change. */
LayoutCost circle_cost(double points);

/* The first `count` distinct nodes from `position` on, for a placement whose state is a Circle.
 * Members without a point come last. */
void circle_walk(const Placement *placement, uint64_t position, uint32_t *nodes, uint32_t count);

/* An `owners`, for a scheme whose state is a Circle and which hashes key numbers. */
void circle_owners(const Placement *placement, const uint64_t *keys, uint32_t *nodes, size_t count);

/* A `locate`, for a scheme whose state is a Circle and whose hashes are positions. */
void circle_locate(const Placement *placement, const uint64_t *positions, uint32_t *nodes,
                   size_t count);

/* A `replicas` for the same. */
void circle_replicas_by_text(const Placement *placement, uint64_t key, uint32_t *nodes,
                             uint32_t count);

static inline bool circle_uses(const Circle *circle, const Point *point)
{
    return !circle->quotas || point->ordinal < circle->quotas[point->node];
}

/* The first point in use from this one on, round the circle. */
const Point *circle_skip_unused(const Circle *circle, const Point *point);

static inline const Point *circle_successor(const Circle *circle, uint64_t position)
{
    const Point *point = &circle->points[circle->first_in_sector[position >> circle->sector_shift]];
    /* Most sectors hold one point or none, so one step is taken without a branch. */
    point += point->position < position;
    while (point->position < position)
        point++;
    return __builtin_expect(circle->quotas != NULL, 0) ? circle_skip_unused(circle, point) : point;
}
