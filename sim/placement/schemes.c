/* The setting that picks a scheme. */
#include "placement/placement.h"

static bool read_scheme(Reader *reader, const Setting *setting, const Value *value, void *field)
{
    (void)setting;
    const Scheme *scheme = registry_read(reader, SCHEMES, "placement scheme", value);
    *(const Scheme **)field = scheme;
    return scheme != NULL;
}

static bool read_placement(Reader *reader, const Setting *setting, const Value *value, void *field)
{
    static const SettingType scheme_type = {.name = "scheme", .read = read_scheme};
    const Setting rows[] = {
        {SETTING(PlacementSpec, scheme, "scheme", scheme_type),
         .default_text = setting->default_text},
        {0},
    };
    PlacementSpec *spec = field;
    const Value *map = setting_expand(reader->arena, setting, value);
    if (map->kind != VALUE_MAP)
        return reader_fail(reader, value->at,
                           "'%s' takes a scheme; write ring, or {scheme: ring, vnodes: 256}",
                           setting->name);
    const Value *name = value_get(map, "scheme");
    if (!name)
        name = value_text(reader->arena, map->at, setting->default_text);
    if (!setting_read(reader, &rows[0], name, &spec->scheme))
        return false;
    const SettingTable tables[] = {
        {rows, 0}, {spec->scheme->settings, offsetof(PlacementSpec, options)}, {0}};
    return settings_read(reader, tables, map, spec);
}

const SettingType TYPE_PLACEMENT = {
    .name = "placement", .size = sizeof(PlacementSpec), .read = read_placement};
