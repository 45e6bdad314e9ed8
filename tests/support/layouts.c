#include "support/layouts.h"

#include "scenario/yaml/yaml_read.h"
#include "tiers/tier_spec.h"

#include <string.h>

Layouts *layouts_create(void)
{
    static const atomic_bool never = false;
    static const KeysSpec keys = {.count = 1000000};
    static const Demand demand = {.keys = &keys};
    Layouts *layouts = g_new0(Layouts, 1);
    layouts->reader = reader_create();
    layouts->halt.interrupt = &never;
    memory_open(&layouts->memory, &layouts->halt, SIZE_MAX);
    layouts->keys = key_space_make(layouts->reader->arena, &demand, 1);
    return layouts;
}

void layouts_destroy(Layouts *layouts)
{
    memory_close(&layouts->memory);
    reader_destroy(layouts->reader);
    g_free(layouts);
}

static void read_yaml(Reader *reader, const Setting *row, const char *text, void *field)
{
    const Value *value = yaml_read(reader, (Location){.file = "test"}, text, strlen(text));
    cr_assert(value && setting_read(reader, row, value, field), "cannot read %s", text);
}

Placement *layouts_place(Layouts *layouts, const char *scheme, const char *nodes)
{
    static const Setting row = {.name = "placement",
                                .type = &TYPE_PLACEMENT,
                                .default_text = "ring",
                                .shorthand = "scheme"};
    Reader *reader = layouts->reader;
    PlacementSpec *spec = ARENA_NEW(reader->arena, PlacementSpec, 1);
    NodeList node_list = {0};
    read_yaml(reader, &row, scheme, spec);
    read_yaml(reader,
              settings_find((SettingTable[]){{TIER_SETTINGS, 0}, {0}}, "nodes", &(size_t){0}),
              nodes, &node_list);
    const PlacementLayout layout = {.spec = spec,
                                    .members = node_list.nodes,
                                    .member_count = node_list.count,
                                    .keys = &layouts->keys,
                                    .seed = hash_number(layouts->seed)};
    cr_assert(layout_check(reader, (Location){.file = "test"}, &layout), "%s is refused", scheme);
    return placement_create(&layouts->memory, &layout);
}

static Placement *change(const Placement *placement, uint32_t leaver, const char *joiner)
{
    const PlacementLayout *before = &placement->layout;
    g_autofree Member *members = g_new(Member, before->member_count + 1);
    PlacementLayout layout = *before;
    layout.previous = placement;
    layout.members = members;
    layout.member_count = 0;
    for (uint32_t i = 0; i < before->member_count; i++)
        if (before->members[i].node != leaver)
            members[layout.member_count++] = before->members[i];
    if (joiner)
        members[layout.member_count++] =
            (Member){before->members[before->member_count - 1].node + 1, 1, joiner};
    return placement_create(placement->memory, &layout);
}

Placement *layouts_without(const Placement *placement, uint32_t node)
{
    return change(placement, node, NULL);
}

Placement *layouts_with(const Placement *placement, const char *name)
{
    return change(placement, UINT32_MAX, name);
}

double *placement_shares(const Placement *placement, uint64_t keys)
{
    const PlacementLayout *layout = &placement->layout;
    double *shares = g_new0(double, layout->members[layout->member_count - 1].node + 1);
    for (uint64_t key = 0; key < keys; key++)
        shares[placement_owner(placement, key)] += 1 / (double)keys;
    return shares;
}
