/* Multi-probe consistent hashing (Appleton and O'Reilly). */
#include "placement/circle.h"
#include "placement/owners.h"

typedef struct MultiProbeOptions {
    uint64_t probes;
} MultiProbeOptions;

static const Setting SETTINGS[] = {
    {SETTING(MultiProbeOptions, probes, "probes", TYPE_COUNT), .default_text = "21", .min = 1,
     .max = 1000,
     .help = "Hashes of each key. With K of them and many nodes, the busiest has K ÷ (K − 1) times "
             "the mean."},
    {0},
};

static void *build(Placement *placement)
{
    const PlacementLayout *layout = &placement->layout;
    CirclePoint *points = MEMORY_NEW(placement->memory, CirclePoint, layout->member_count);
    for (uint32_t i = 0; i < layout->member_count; i++)
        points[i] = (CirclePoint){.position = seed_derive(layout->seed, layout->members[i].name),
                                  .node = layout->members[i].node};
    Circle *circle = circle_create(placement, points, layout->member_count);
    memory_free(placement->memory, points);
    halt_count_setup(placement->memory->halt, layout->member_count);
    return circle;
}

static LayoutCost cost(const PlacementLayout *layout)
{
    return circle_cost(layout->member_count);
}

static void locate(const Placement *placement, const uint64_t *keys, uint32_t *nodes, size_t count)
{
    const MultiProbeOptions *options = placement_options(placement);
    const Circle circle = *(const Circle *)placement->state;
    const CirclePoint *const past_end = circle.points + circle.count;
    for (size_t i = 0; i < count; i++) {
        uint64_t nearest = UINT64_MAX;
        const CirclePoint *winner = circle.points;
        uint64_t probe = hash_number(keys[i]);
        for (uint64_t left = options->probes; left > 0; left--) {
            /* A congruential step is enough, as its high bits are the ones that count. */
            probe = probe * UINT64_C(0xd1342543de82ef95) + 1;
            const CirclePoint *point = circle_successor(&circle, probe);
            point -= (size_t)(point == past_end) * circle.count;
            const uint64_t distance = point->position - probe;
            winner = distance < nearest ? point : winner;
            nearest = MIN(nearest, distance);
        }
        nodes[i] = winner->node;
    }
}

const Scheme SCHEME_MULTI_PROBE = {
    .name = "multi-probe",
    .help = "One point for each node and several hashes for each key, of which the nearest to a "
            "point wins.",
    .settings = SETTINGS,
    .build = build,
    .cost = cost,
    .owners = owners_cached,
    .locate = locate,
};
