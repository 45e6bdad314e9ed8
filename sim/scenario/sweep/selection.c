#include "scenario/sweep/selection.h"

#include "scenario/sweep/points.h"

static char *name_at(const Scenario *scenario, size_t grid_index)
{
    return point_name(scenario, &scenario->families[grid_index % scenario->family_count],
                      grid_index / scenario->family_count);
}

static void choose_points(Reader *reader, Scenario *scenario, const char *const *chosen)
{
    g_autoptr(GHashTable) wanted = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) missing = g_hash_table_new(g_str_hash, g_str_equal);
    for (const char *const *name = chosen; *name; name++) {
        const VariantFamily *family = scenario_family(scenario, *name);
        g_hash_table_add(wanted, (gpointer)(family ? family->name : *name));
        g_hash_table_add(missing, (gpointer)*name);
    }
    GArray *grid_indexes = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t grid_index = 0; grid_index < scenario->point_count; grid_index++) {
        g_autofree char *name = name_at(scenario, grid_index);
        g_hash_table_remove(missing, name);
        if (g_hash_table_contains(wanted, name) ||
            g_hash_table_contains(wanted,
                                  scenario->families[grid_index % scenario->family_count].name))
            g_array_append_val(grid_indexes, grid_index);
    }
    scenario->chosen_indexes =
        arena_adopt_array(reader->arena, grid_indexes, &scenario->point_count);

    const char **copy = ARENA_NEW(reader->arena, const char *, g_strv_length((char **)chosen) + 1);
    for (size_t i = 0; chosen[i]; i++) {
        copy[i] = arena_copy(reader->arena, chosen[i]);
        if (g_hash_table_contains(missing, chosen[i]))
            scenario_find_family(
                reader, scenario,
                value_text(reader->arena, (Location){.file = "--variant"}, chosen[i]));
    }
    scenario->chosen = copy;
}

void selection_make(Reader *reader, Scenario *scenario, const char *const *chosen)
{
    const Value *baseline_name = value_get(scenario->root, "baseline");
    const VariantFamily *baseline =
        baseline_name ? scenario_find_family(reader, scenario, baseline_name) : NULL;
    scenario->point_count = scenario->family_count * scenario->sweep.combinations;
    scenario->chosen = ARENA_NEW(reader->arena, const char *, 1);
    if (chosen && *chosen)
        choose_points(reader, scenario, chosen);

    Variant *variants = ARENA_NEW(reader->arena, Variant, scenario->family_count);
    g_autofree bool *is_seen = g_new0(bool, scenario->family_count);
    for (size_t i = 0;
         i < scenario->point_count && scenario->variant_count < scenario->family_count; i++) {
        const size_t grid_index = scenario_grid_index(scenario, i);
        const size_t family = grid_index % scenario->family_count;
        if (is_seen[family])
            continue;
        is_seen[family] = true;
        variants[scenario->variant_count++] = scenario->families[family].first;
        if (i == 0 || &scenario->families[family] == baseline)
            scenario->baseline = arena_adopt(reader->arena, name_at(scenario, grid_index));
    }
    scenario->variants = variants;
}
