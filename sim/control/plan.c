#include "control/plan.h"

#include "base/names.h"

#include <string.h>

enum { MAX_OCCURRENCES = 100000, MAX_ACTIONS = 1000000 };

typedef struct Occurrence {
    const EventSpec *event;
    TimeRange *when;
} Occurrence;

bool plan_tier(Planner *planner, const Value *text, EventTarget *target)
{
    TierSpec *tier =
        (TierSpec *)name_find_in_path(text->text, '/', planner->tiers, planner->tier_count,
                                      sizeof(TierSpec), name_in_first_member);
    *target = (EventTarget){.tier = tier};
    if (tier) {
        const char *rest = text->text + strlen(tier->name);
        target->node_name = *rest ? rest + 1 : NULL;
        return true;
    }
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (size_t i = 0; i < planner->tier_count; i++)
        g_ptr_array_add(known, (gpointer)planner->tiers[i].name);
    const char *written = value_describe(planner->reader->arena, text);
    g_autofree char *name = g_strndup(written, strcspn(written, "/"));
    reader_unknown(planner->reader, text->at, "tier", name, known);
    return false;
}

bool plan_target(Planner *planner, const Value *text, EventTarget *target)
{
    if (!plan_tier(planner, text, target))
        return false;
    const NodeList *node_list = &target->tier->node_list;
    if (!target->node_name) {
        target->nodes = (NodeRange){0, node_list->count};
        return true;
    }
    const int64_t node = node_list_find(node_list, target->node_name);
    target->nodes = (NodeRange){(uint32_t)node, 1};
    if (node >= 0)
        return true;
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (uint32_t i = 0; i < node_list->count; i++)
        g_ptr_array_add(known, (gpointer)node_list->nodes[i].name);
    return reader_unknown(planner->reader, text->at, "node", target->node_name, known);
}

static void add_described(Planner *planner, Action action, const char *what)
{
    const TierSpec *tier = &planner->tiers[action.component];
    Arena *arena = planner->reader->arena;
    const char *subject = tier->name;
    if (action.nodes.count < tier->node_list.count)
        subject =
            arena_printf(arena, "%s/%s", subject, tier->node_list.nodes[action.nodes.first].name);
    if (action.nodes.count < tier->node_list.count && action.nodes.count > 1)
        subject = arena_printf(arena, "%s, with %u more,", subject, action.nodes.count - 1);
    action.description = arena_printf(arena, "%s: %s %s", action.event->name, subject, what);
    g_array_append_vals(planner->actions, &action, 1);
}

void plan_with_undo(Planner *planner, Action action, TimeRange when,
                    void (*undo)(Cluster *cluster, const Action *action),
                    const char *undo_description)
{
    action.at = when.from;
    add_described(planner, action, action.description);
    if (when.to == TIME_NEVER)
        return;
    action.at = when.to;
    action.apply = undo;
    action.is_undo = true;
    add_described(planner, action, undo_description);
}

static uint64_t count_occurrences(const EventSpec *event, Time duration)
{
    if (event->every == TIME_NEVER)
        return 1;
    if (event->times != UNLIMITED)
        return event->times;
    const Time last_start = duration - (event->lasts == TIME_NEVER ? 1 : event->lasts);
    return last_start < event->at ? 1 : (uint64_t)((last_start - event->at) / event->every) + 1;
}

static bool list_occurrences(Planner *planner, const EventSpec *event, Span *span, GArray *all)
{
    const uint64_t count = count_occurrences(event, planner->duration);
    if (count > MAX_OCCURRENCES - all->len)
        return reader_fail(planner->reader, value_locate(event->source, "every"),
                           "events would happen over %s times; repeat '%s' less often",
                           unit_format(UNIT_COUNT, MAX_OCCURRENCES).text, event->name);
    TimeRange *ranges = ARENA_NEW(planner->reader->arena, TimeRange, count);
    *span = (Span){event->name, ranges, count};
    Time at = event->at;
    for (uint64_t i = 0; i < count; i++, at = time_add(at, event->every)) {
        ranges[i] = (TimeRange){at, time_add(at, event->lasts)};
        g_array_append_vals(all, &(Occurrence){event, &ranges[i]}, 1);
    }
    return true;
}

static bool plan_occurrence(Planner *planner, Occurrence occurrence)
{
    const EventSpec *event = occurrence.event;
    TimeRange *when = occurrence.when;
    if (when->from < planner->duration && !event->kind->plan(planner, event, when))
        return false;
    if (planner->actions->len > MAX_ACTIONS)
        return reader_fail(planner->reader, event->source->at,
                           "events would take over %s steps; repeat '%s' less often",
                           unit_format(UNIT_COUNT, MAX_ACTIONS).text, event->name);
    const Time reach = when->to == TIME_NEVER ? when->from : when->to;
    when->to = MIN(when->to, planner->duration);
    if (when->from < planner->duration && reach <= planner->duration)
        return true;
    return reader_fail(planner->reader, value_locate(event->source, "at"),
                       "'%s' reaches %s, which outlasts 'duration' (%s); move it, or run longer",
                       event->name, unit_format(UNIT_SECONDS, time_seconds(reach)).text,
                       unit_format(UNIT_SECONDS, time_seconds(planner->duration)).text);
}

static gint by_start(gconstpointer a, gconstpointer b)
{
    const Time first = ((const Occurrence *)a)->when->from;
    const Time second = ((const Occurrence *)b)->when->from;
    return (first > second) - (first < second);
}

static gint by_time(gconstpointer a, gconstpointer b)
{
    const Action *first = a;
    const Action *second = b;
    if (first->at != second->at)
        return first->at < second->at ? -1 : 1;
    return (int)second->is_undo - (int)first->is_undo;
}

/* Both sorts are stable, so events at one instant keep the scenario's order. */
bool plan_events(Planner *planner, const EventSpec *events, size_t count, Span *spans)
{
    const size_t failures = planner->reader->failures;
    g_autoptr(GArray) occurrences = g_array_new(FALSE, FALSE, sizeof(Occurrence));
    for (size_t i = 0; i < count; i++)
        if (!list_occurrences(planner, &events[i], &spans[i], occurrences))
            return false;
    g_array_sort(occurrences, by_start);

    g_autofree bool *has_failed = g_new0(bool, count + 1);
    for (guint i = 0; i < occurrences->len; i++) {
        const Occurrence occurrence = g_array_index(occurrences, Occurrence, i);
        bool *failed = &has_failed[occurrence.event - events];
        *failed = *failed || !plan_occurrence(planner, occurrence);
    }
    if (planner->reader->failures > failures)
        return false;

    g_array_sort(planner->actions, by_time);
    for (const EventKind *const *kind = EVENT_KINDS; *kind; kind++)
        if ((*kind)->finalize)
            (*kind)->finalize(planner);
    return planner->reader->failures == failures;
}
