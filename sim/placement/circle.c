#include "placement/circle.h"

#include "placement/owners.h"

/* Small circles get spare sectors, which cost little and make a second step rare. */
enum { SPARE_SECTOR_BITS = 2, SPARE_BELOW_BITS = 16 };
enum { PREFETCHED_FROM = 1 << 14 };
enum { SLIVER_BITS_A_POINT = 4, MAX_SLIVER_BITS = 17, NO_SOLE_OWNER = UINT16_MAX };

static void sort_within_sectors(Point *points, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const Point point = points[i];
        size_t at = i;
        for (; at > 0 && points[at - 1].position > point.position; at--)
            points[at] = points[at - 1];
        points[at] = point;
    }
}

/* A counting sort by sector leaves little to do, and its counts are the index. */
static void sort_and_index(Circle *circle, const Point *points, size_t sectors, Halt *halt)
{
    enum { AHEAD = 16, FAR_AHEAD = 32 };
    uint32_t *first = circle->first_in_sector;
    const unsigned shift = circle->sector_shift;
    const size_t count = circle->count;
    for (size_t i = 0; i < count; i++) {
        halt_if_interrupted(halt);
        memory_prefetch(&first[points[MIN(i + FAR_AHEAD, count - 1)].position >> shift]);
        first[points[i].position >> shift]++;
    }
    for (size_t sector = 1; sector < sectors; sector++)
        first[sector] += first[sector - 1];
    for (size_t i = count; i-- > 0;) {
        halt_if_interrupted(halt);
        memory_prefetch(&first[points[i - MIN(i, FAR_AHEAD)].position >> shift]);
        memory_prefetch(&circle->points[first[points[i - MIN(i, AHEAD)].position >> shift]]);
        circle->points[--first[points[i].position >> shift]] = points[i];
    }
    sort_within_sectors(circle->points, count);
}

static void cut_slivers(Placement *placement, Circle *circle)
{
    const unsigned bits = g_bit_storage(circle->count) + SLIVER_BITS_A_POINT;
    if (bits > MAX_SLIVER_BITS || !placement->layout.keys_recur)
        return;
    circle->sliver_owners = placement_alloc(placement, (size_t)1 << bits, sizeof(uint16_t));
    circle->sliver_shift = 64 - bits;
    size_t sliver = 0;
    for (const Point *point = circle->points; point <= circle->points + circle->count; point++) {
        const size_t own = point->position >> circle->sliver_shift;
        for (; sliver < own; sliver++)
            circle->sliver_owners[sliver] = (uint16_t)MIN(point->node, NO_SOLE_OWNER);
        circle->sliver_owners[own] = NO_SOLE_OWNER;
        sliver = own + 1;
    }
}

bool circle_check_size(Reader *reader, Location at, double points, const char *remedy)
{
    return points <= CIRCLE_MAX_POINTS ||
           reader_fail(reader, at, "this ring has %s points, and the most is %s; %s",
                       unit_format(UNIT_COUNT, points).text,
                       unit_format(UNIT_COUNT, CIRCLE_MAX_POINTS).text, remedy);
}

Circle *circle_create(Placement *placement, const Point *points, size_t count)
{
    unsigned bits = g_bit_storage(count);
    if (bits < SPARE_BELOW_BITS)
        bits += SPARE_SECTOR_BITS;
    const size_t sectors = (size_t)1 << bits;

    Circle *circle = placement_alloc(placement, 1, sizeof *circle);
    circle->points = placement_alloc(placement, count + 1, sizeof(Point));
    circle->first_in_sector = placement_alloc(placement, sectors, sizeof(uint32_t));
    circle->count = count;
    circle->length = 0x1p64;
    circle->writer = placement;
    circle->node_end = layout_node_end(&placement->layout);
    circle->sector_shift = 64 - bits;
    sort_and_index(circle, points, sectors, placement->memory->halt);
    circle->points[count] = circle->points[0];
    circle->points[count].position = UINT64_MAX;
    cut_slivers(placement, circle);
    return circle;
}

LayoutCost circle_cost(double points)
{
    /* There are one or two sectors a point. The points are sorted from a list of their own. */
    const double bytes = points * (sizeof(Point) + 1.5 * sizeof(uint32_t));
    return (LayoutCost){bytes + points * sizeof(Point), bytes, points, points, points};
}

const Point *circle_skip_unused(const Circle *circle, const Point *point)
{
    while (!circle_uses(circle, point))
        point = point == circle->points + circle->count ? circle->points : point + 1;
    return point;
}

/* Distinct nodes. A long list keeps a mark for each node, and a short one is searched. */
typedef struct Walk {
    uint32_t *nodes;
    uint32_t found;
    bool *is_found;
} Walk;

static inline void add_if_new(Walk *walk, uint32_t node)
{
    bool is_new = !walk->is_found || !walk->is_found[node];
    for (uint32_t i = 0; !walk->is_found && i < walk->found; i++)
        is_new &= walk->nodes[i] != node;
    if (walk->is_found)
        walk->is_found[node] = true;
    walk->nodes[walk->found] = node;
    walk->found += is_new;
}

void circle_walk(const Placement *placement, uint64_t position, uint32_t *nodes, uint32_t count)
{
    enum { LONGEST_SEARCHED = 32 };
    const Circle *circle = placement->state;
    const Layout *layout = &placement->layout;
    Walk walk = {0};
    walk.nodes = nodes;
    if (count > LONGEST_SEARCHED)
        walk.is_found = MEMORY_NEW(placement->memory, bool, layout_node_end(layout));
    const Point *point = circle_successor(circle, position);
    for (size_t steps = 0; walk.found < count && steps < circle->count; steps++, point++) {
        if (point == circle->points + circle->count)
            point = circle->points;
        if (circle_uses(circle, point))
            add_if_new(&walk, point->node);
    }
    for (const Member *member = layout->members; walk.found < count; member++)
        add_if_new(&walk, member->node);
    if (walk.is_found)
        memory_free(placement->memory, walk.is_found);
}

/* A large circle is too big for the processor's caches, so each step is prefetched for a batch. */
static void prefetch_points(const Circle *circle, const uint64_t *positions, size_t count)
{
    for (size_t i = 0; i < count; i++)
        memory_prefetch(&circle->first_in_sector[positions[i] >> circle->sector_shift]);
    for (size_t i = 0; i < count; i++)
        memory_prefetch(
            &circle->points[circle->first_in_sector[positions[i] >> circle->sector_shift]]);
}

void circle_locate(const Placement *placement, const uint64_t *positions, uint32_t *nodes,
                   size_t count)
{
    const Circle circle = *(const Circle *)placement->state;
    if (circle.sliver_owners) {
        for (size_t i = 0; i < count; i++) {
            const uint32_t sole = circle.sliver_owners[positions[i] >> circle.sliver_shift];
            nodes[i] = __builtin_expect(sole != NO_SOLE_OWNER, 1)
                           ? sole
                           : circle_successor(&circle, positions[i])->node;
        }
        return;
    }
    if (circle.count >= PREFETCHED_FROM && count > 1)
        prefetch_points(&circle, positions, count);
    for (size_t i = 0; i < count; i++)
        nodes[i] = circle_successor(&circle, positions[i])->node;
}

void circle_owners(const Placement *placement, const uint64_t *keys, uint32_t *nodes, size_t count)
{
    enum { AT_ONCE = 128 };
    uint64_t positions[AT_ONCE];
    for (size_t done = 0; done < count; done += AT_ONCE) {
        const size_t some = MIN(count - done, AT_ONCE);
        for (size_t i = 0; i < some; i++)
            positions[i] = hash_number(keys[done + i]);
        circle_locate(placement, positions, nodes + done, some);
    }
}

void circle_replicas_by_text(const Placement *placement, uint64_t key, uint32_t *nodes,
                             uint32_t count)
{
    uint64_t position = 0;
    owners_hash_keys(placement, &key, &position, 1);
    circle_walk(placement, position, nodes, count);
}
