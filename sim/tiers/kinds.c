#include "tiers/kinds.h"

const TierKind *tier_kind_named(const Value *map)
{
    const Value *name = value_get(map, "kind");
    return name ? registry_find(TIER_KINDS, name->text) : NULL;
}

static bool read_kind(Reader *reader, const Setting *setting, const Value *value, void *field)
{
    (void)setting;
    const TierKind *kind = registry_read(reader, TIER_KINDS, "kind of tier", value);
    *(const TierKind **)field = kind;
    return kind != NULL;
}

static const SettingType TYPE_KIND = {.name = "kind", .read = read_kind};

static const Setting KIND_ROW = {SETTING(TierSpec, kind, "kind", TYPE_KIND),
                                 .traits = SETTING_REQUIRED, .help = "What the tier is."};

void tier_tables(TierTables *tables, const TierKind *kind)
{
    *tables = (TierTables){
        .head = {KIND_ROW,
                 {SETTING(TierSpec, placement, "placement", TYPE_PLACEMENT),
                  .default_text = kind->placement, .shorthand = "scheme",
                  .help = "Which node takes a request: a scheme, or a map with `scheme` and its "
                          "settings."}},
        .list = {{tables->head, 0},
                 {TIER_SETTINGS, 0},
                 {CALL_SETTINGS, offsetof(TierSpec, calls)},
                 {kind->settings, offsetof(TierSpec, options)}},
    };
}

static void check_next(Reader *reader, const Value *map, const TierKind *kind)
{
    const bool has_next = value_get(map, "next") != NULL;
    if (!has_next && kind->next == NEED_ALWAYS)
        reader_fail(reader, map->at, "a %s needs a tier behind it; add 'next: NAME'", kind->name);
    if (kind->next == NEED_NEVER)
        settings_forbid(reader, map, "next",
                        arena_printf(reader->arena, "for a %s, which ends a chain", kind->name));
    for (const Setting *row = CALL_SETTINGS; !has_next && row->name; row++)
        settings_forbid(reader, map, row->name, "for a tier that makes no calls, having no 'next'");
}

bool tier_spec_read(Reader *reader, const Value *map, TierSpec *spec)
{
    const size_t failures = reader->failures;
    spec->source = map;
    const Value *kind = value_get(map, "kind");
    if (!kind)
        return reader_fail(reader, map->at,
                           "this tier has no 'kind'; add one, such as 'kind: store'");
    if (!setting_read(reader, &KIND_ROW, kind, &spec->kind))
        return false;

    TierTables tables;
    tier_tables(&tables, spec->kind);
    if (!settings_read(reader, tables.list, map, spec))
        return false;
    check_next(reader, map, spec->kind);
    calls_check(reader, map, &spec->calls);
    return reader->failures == failures;
}
