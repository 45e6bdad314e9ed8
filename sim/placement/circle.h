/* The ring of consistent hashing: sorted points on a circle of 2^64 positions. A position belongs
 * to the first point at or after it. Instead of a binary search, a lookup uses an index of equal
 * sectors, and so takes constant time on average. */
#pragma once

#include "placement/placement.h"

typedef struct CirclePoint {
    uint64_t position;
    uint32_t node;
    uint32_t ordinal; /* among its node's points, if they come from a PointRule */
} CirclePoint;

typedef struct Circle {
    CirclePoint *points; /* in order, followed by the first again, at the last position */
    size_t count;
    uint32_t *first_in_sector; /* the index of the first point at or after each sector's start */
    unsigned sector_shift;
    /* A small circle also has a direct lookup table with much finer cells. Most cells hold no
     * point, and so have a single owner. NULL if there is no such table. */
    uint16_t *owner_table;
    unsigned owner_table_shift;
    double length; /* 2^64, unless keys reach only part of the way round */

    /* These are for shared_circle.h. The arrays are indexed by node. */
    Placement *points_owner; /* the placement that allocated the points */
    uint32_t node_end;       /* every node's index is below this */
    const uint32_t *drawn;   /* how many points each has; NULL if that is not known */
    const uint32_t *quotas;  /* how many of them are in use; NULL if all are */
} Circle;

enum { CIRCLE_MAX_POINTS = 50000000 };

/* Refuses too many points. The `remedy` ends the message. */
bool circle_check_size(Reader *reader, Location at, double points, const char *remedy);

/* Copies `points`, which may be in any order. Of two at one position, the earlier one wins. */
Circle *circle_create(Placement *placement, const CirclePoint *points, size_t count);

/* The cost of a circle that is rebuilt for each change of members. */
LayoutCost circle_cost(double points);

/* The first `count` distinct nodes from `position` on, for a placement whose state is a Circle.
 * Members without a point come last. */
void circle_walk(const Placement *placement, uint64_t position, uint32_t *nodes, uint32_t count);

/* Implements Scheme.owners for a scheme whose state is a Circle and which hashes key numbers. */
void circle_owners(const Placement *placement, const uint64_t *keys, uint32_t *nodes, size_t count);

/* Implements Scheme.locate for a scheme whose state is a Circle and whose hashes are positions. */
void circle_locate(const Placement *placement, const uint64_t *positions, uint32_t *nodes,
                   size_t count);

/* Implements Scheme.replicas for a scheme that uses circle_locate. */
void circle_replicas_by_text(const Placement *placement, uint64_t key, uint32_t *nodes,
                             uint32_t count);

static inline bool circle_uses(const Circle *circle, const CirclePoint *point)
{
    return !circle->quotas || point->ordinal < circle->quotas[point->node];
}

/* Returns the first point in use, going clockwise from this one and including it. */
const CirclePoint *circle_skip_unused(const Circle *circle, const CirclePoint *point);

static inline const CirclePoint *circle_successor(const Circle *circle, uint64_t position)
{
    const CirclePoint *point =
        &circle->points[circle->first_in_sector[position >> circle->sector_shift]];
    /* Most sectors hold one point or none, so one step is taken without a branch. */
    point += point->position < position;
    while (point->position < position)
        point++;
    return __builtin_expect(circle->quotas != NULL, 0) ? circle_skip_unused(circle, point) : point;
}
