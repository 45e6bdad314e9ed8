#include "scenario/sections/live_settings.h"

#include "scenario/paths.h"
#include "tiers/kinds.h"

#include <string.h>

/* A group without defaults is all zeros while it is absent, so one member cannot be patched in. */
static bool check_group_exists(Reader *reader, const SettingTable *tables, const Value *original,
                               const char *rest, Location at)
{
    g_autofree char *head = g_strndup(rest, strcspn(rest, "."));
    const Setting *row = settings_find(tables, head, NULL);
    if (!strchr(rest, '.') || !row || !row->group || row->default_text || value_get(original, head))
        return true;
    return reader_fail(reader, at,
                       "there is no '%s' here to change; set it whole, or give it from the start",
                       head);
}

static bool locate_live_setting(Reader *reader, const SettingTable *tables, const Value *original,
                                PathOwner owner, const Value *path, Assignment *assignment)
{
    if (!check_group_exists(reader, tables, original, owner.rest, path->at))
        return false;
    const Setting *row = path_setting(tables, owner.rest, &assignment->offset);
    if (row && row->traits & SETTING_LIVE) {
        /* A tier's tables hold some rows of their own, which do not outlast this call. */
        assignment->setting = arena_duplicate(reader->arena, row, sizeof *row);
        assignment->path = arena_copy(reader->arena, owner.rest);
        return true;
    }
    return reader_fail(reader, path->at,
                       "'%s' cannot change during a run; compare it in variants instead",
                       path->text);
}

static bool resolve_tier(const LiveSettingResolver *resolver, TierSpec *tier, PathOwner owner,
                         const Value *path, Assignment *assignment)
{
    TierSpec *after = ARENA_NEW(resolver->reader->arena, TierSpec, 1);
    assignment->component = tier->index;
    assignment->before = tier;
    assignment->after = after;
    assignment->spec_size = sizeof *tier;

    TierTables tables;
    tier_tables(&tables, tier->kind);
    return tier_spec_read(resolver->reader, owner.item->value, after) &&
           locate_live_setting(resolver->reader, tables.list, tier->source, owner, path,
                               assignment);
}

/* The order and format of keys cannot change during a run. An event that replaces `keys` without
 * giving a format keeps the old one. */
static bool check_fixed_keys(Reader *reader, const KeysSpec *before, KeysSpec *after, Location at)
{
    if (!after->format.text)
        after->format = before->format;
    const bool keeps_format = g_strcmp0(before->format.text, after->format.text) == 0;
    return (before->order == after->order && keeps_format) ||
           reader_fail(reader, at,
                       "the '%s' of keys cannot change during a run; give these keys the same one",
                       keeps_format ? "order" : "format");
}

static bool resolve_workload(const LiveSettingResolver *resolver, WorkloadSpec *spec,
                             PathOwner owner, const Value *path, Assignment *assignment)
{
    WorkloadSpec *after = ARENA_NEW(resolver->reader->arena, WorkloadSpec, 1);
    assignment->component = model_workload_component(resolver->model, spec->index);
    assignment->before = spec;
    assignment->after = after;
    assignment->spec_size = sizeof *spec;

    return workload_spec_read(resolver->reader, owner.item->value, after) &&
           locate_live_setting(resolver->reader, WORKLOAD_TABLES, spec->source, owner, path,
                               assignment) &&
           check_fixed_keys(resolver->reader, &spec->keys, &after->keys, path->at);
}

bool live_setting_resolve(void *context, const Item *change, Assignment *assignment)
{
    const LiveSettingResolver *resolver = context;
    Model *model = resolver->model;
    const Value *changed = path_set(resolver->reader, resolver->root, *change);
    if (!changed)
        return false;
    *assignment = (Assignment){.written = change};
    const PathOwner owner = path_owner(changed, change->key->text);
    const bool is_of_component = owner.item && *owner.rest;
    for (size_t i = 0; is_of_component && i < model->tier_count; i++)
        if (g_str_equal(model->tiers[i].name, owner.item->key->text))
            return resolve_tier(resolver, &model->tiers[i], owner, change->key, assignment);
    for (size_t i = 0; is_of_component && i < model->workload_count; i++)
        if (g_str_equal(model->workloads[i].name, owner.item->key->text))
            return resolve_workload(resolver, &model->workloads[i], owner, change->key, assignment);
    return reader_fail(resolver->reader, change->key->at,
                       "'%s' cannot change during a run; name one setting of a workload or tier",
                       change->key->text);
}
