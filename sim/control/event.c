#include "control/event.h"

#include "base/words.h"

const Setting EVENT_SETTINGS[] = {
    {SETTING(EventSpec, at, "at", TYPE_TIME), .traits = SETTING_REQUIRED,
     .help = "When it happens."},
    {SETTING(EventSpec, lasts, "for", TYPE_TIME), .default_text = "none",
     .traits = SETTING_POSITIVE | SETTING_UNLIMITED, .help = "It is undone after this long."},
    {SETTING(EventSpec, every, "every", TYPE_TIME), .default_text = "never",
     .traits = SETTING_POSITIVE | SETTING_UNLIMITED, .help = "It repeats at this interval."},
    {SETTING(EventSpec, times, "times", TYPE_COUNT), .default_text = "unlimited", .min = 1,
     .traits = SETTING_UNLIMITED,
     .help = "How often it happens in all, with `every`. Without this, as often as fits."},
    {0},
};

void event_tables(EventTables *tables, const EventKind *kind)
{
    *tables = (EventTables){
        .verb = {{SETTING(EventSpec, target, kind->name, TYPE_VALUE), .help = kind->help}},
        .list = {{tables->verb, 0},
                 {EVENT_SETTINGS, 0},
                 {kind->settings, offsetof(EventSpec, options)}},
    };
}

/* The kind whose verb is in the map, or NULL. */
static const EventKind *find_kind(const Value *map)
{
    for (const EventKind *const *kind = EVENT_KINDS; *kind; kind++)
        if (value_get(map, (*kind)->name))
            return *kind;
    return NULL;
}

static bool is_any_events_setting(const char *name)
{
    for (const EventKind *const *kind = EVENT_KINDS; *kind; kind++) {
        EventTables tables;
        event_tables(&tables, *kind);
        if (settings_find(tables.list, name, NULL))
            return true;
    }
    return false;
}

static bool report_no_verb(Reader *reader, const Value *map)
{
    g_autoptr(GPtrArray) verbs = g_ptr_array_new();
    for (const EventKind *const *kind = EVENT_KINDS; *kind; kind++)
        g_ptr_array_add(verbs, (gpointer)(*kind)->name);
    for (const Item *item = map->items; item < map->items + map->count; item++)
        if (!is_any_events_setting(item->key->text))
            return reader_unknown(reader, item->key->at, "kind of event", item->key->text, verbs);
    g_autofree char *list = words_join(verbs, "or");
    return reader_fail(reader, map->at, "this event does nothing; add %s", list);
}

/* An override that changes the verb leaves the old one behind as a null. */
static const Value *without_other_verbs(Reader *reader, const Value *map, const EventKind *own)
{
    for (const EventKind *const *kind = EVENT_KINDS; *kind; kind++) {
        const Item *verb = value_find(map, (*kind)->name);
        if (!verb || *kind == own)
            continue;
        if (verb->value->kind != VALUE_NULL)
            reader_fail(reader, verb->key->at,
                        "this event has both '%s' and '%s'; make it two events", own->name,
                        verb->key->text);
        map = value_without(reader->arena, map, verb->key->text);
    }
    return map;
}

bool event_spec_read(Reader *reader, const Value *map, EventSpec *spec)
{
    const size_t failures = reader->failures;
    spec->source = map;
    spec->kind = find_kind(map);
    if (!spec->kind)
        return report_no_verb(reader, map);
    EventTables tables;
    event_tables(&tables, spec->kind);
    if (settings_read(reader, tables.list, without_other_verbs(reader, map, spec->kind), spec) &&
        spec->every == TIME_NEVER && spec->times != 1)
        settings_forbid(reader, map, "times", "without 'every'");
    return reader->failures == failures;
}
