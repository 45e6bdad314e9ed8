#include "placement/circle.h"

#include "base/checks.h"
#include "placement/owners.h"

/* A small circle gets extra sectors. They cost little, and make it rare for a lookup to take a
 * second step. */
enum { SPARE_SECTOR_BITS = 2, SPARE_BELOW_BITS = 16 };
enum { PREFETCHED_FROM = 1 << 14 };
enum { EXTRA_TABLE_BITS = 4, MAX_TABLE_BITS = 17, NO_SOLE_OWNER = UINT16_MAX };

static void sort_within_sectors(CirclePoint *points, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const CirclePoint point = points[i];
        size_t at = i;
        for (; at > 0 && points[at - 1].position > point.position; at--)
            points[at] = points[at - 1];
        points[at] = point;
    }
}

/* A counting sort by sector builds the index. It leaves the points nearly in order, so an insertion
 * sort finishes quickly. */
static void sort_and_index(Circle *circle, const CirclePoint *points, size_t sectors, Halt *halt)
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

static void build_owner_table(Placement *placement, Circle *circle)
{
    const unsigned bits = g_bit_storage(circle->count) + EXTRA_TABLE_BITS;
    if (bits > MAX_TABLE_BITS || !placement->layout.keys_recur)
        return;
    circle->owner_table = placement_alloc(placement, (size_t)1 << bits, sizeof(uint16_t));
    circle->owner_table_shift = 64 - bits;
    size_t cell = 0;
    for (const CirclePoint *point = circle->points; point <= circle->points + circle->count;
         point++) {
        const size_t own = point->position >> circle->owner_table_shift;
        for (; cell < own; cell++)
            circle->owner_table[cell] = (uint16_t)MIN(point->node, NO_SOLE_OWNER);
        circle->owner_table[own] = NO_SOLE_OWNER;
        cell = own + 1;
    }
}

bool circle_check_size(Reader *reader, Location at, double points, const char *remedy)
{
    return points <= CIRCLE_MAX_POINTS ||
           reader_fail(reader, at, "this ring has %s points, and the most is %s; %s",
                       unit_format(UNIT_COUNT, points).text,
                       unit_format(UNIT_COUNT, CIRCLE_MAX_POINTS).text, remedy);
}

Circle *circle_create(Placement *placement, const CirclePoint *points, size_t count)
{
    assert(count > 0 && count <= UINT32_MAX);
    unsigned bits = g_bit_storage(count);
    if (bits < SPARE_BELOW_BITS)
        bits += SPARE_SECTOR_BITS;
    const size_t sectors = (size_t)1 << bits;

    Circle *circle = placement_alloc(placement, 1, sizeof *circle);
    circle->points = placement_alloc(placement, count + 1, sizeof(CirclePoint));
    circle->first_in_sector = placement_alloc(placement, sectors, sizeof(uint32_t));
    circle->count = count;
    circle->length = 0x1p64;
    circle->points_owner = placement;
    circle->node_end = layout_node_end(&placement->layout);
    circle->sector_shift = 64 - bits;
    sort_and_index(circle, points, sectors, placement->memory->halt);
    circle->points[count] = circle->points[0];
    circle->points[count].position = UINT64_MAX;
    build_owner_table(placement, circle);
    return circle;
}

LayoutCost circle_cost(double points)
{
    /* There are one or two sectors a point. The points are sorted from a list of their own. */
    const double bytes = points * (sizeof(CirclePoint) + 1.5 * sizeof(uint32_t));
    return (LayoutCost){bytes + points * sizeof(CirclePoint), bytes, points, points, points};
}

const CirclePoint *circle_skip_unused(const Circle *circle, const CirclePoint *point)
{
    while (!circle_uses(circle, point))
        point = point == circle->points + circle->count ? circle->points : point + 1;
    return point;
}

/* Collects distinct nodes. A long list has a flag for each node, and a short one is searched. */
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
    assert_costly(count <= placement->layout.member_count);
    enum { LONGEST_SEARCHED = 32 };
    const Circle *circle = placement->state;
    const PlacementLayout *layout = &placement->layout;
    Walk walk = {0};
    walk.nodes = nodes;
    if (count > LONGEST_SEARCHED)
        walk.is_found = MEMORY_NEW(placement->memory, bool, layout_node_end(layout));
    const CirclePoint *point = circle_successor(circle, position);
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
    if (circle.owner_table) {
        for (size_t i = 0; i < count; i++) {
            const uint32_t sole = circle.owner_table[positions[i] >> circle.owner_table_shift];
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
    enum { BATCH_SIZE = 128 };
    uint64_t positions[BATCH_SIZE];
    for (size_t done = 0; done < count; done += BATCH_SIZE) {
        const size_t batch_count = MIN(count - done, BATCH_SIZE);
        for (size_t i = 0; i < batch_count; i++)
            positions[i] = hash_number(keys[done + i]);
        circle_locate(placement, positions, nodes + done, batch_count);
    }
}

void circle_replicas_by_text(const Placement *placement, uint64_t key, uint32_t *nodes,
                             uint32_t count)
{
    uint64_t position = 0;
    owners_hash_keys(placement, &key, &position, 1);
    circle_walk(placement, position, nodes, count);
}
