/* The `set` event, which changes settings during a run. The changes form a stack over the
 * scenario's values, in the order in which they began, so undoing one restores whatever is beneath
 * it. */
#include "control/plan.h"

#include <string.h>

/* Each step of a ramp takes the value of its midpoint, so the mean over the ramp is exact. */
enum { RAMP_STEPS = 200 };

typedef struct SetOptions {
    Time over;
} SetOptions;

static const Setting SETTINGS[] = {
    {SETTING(SetOptions, over, "over", TYPE_TIME), .default_text = "0s",
     .help = "Moves each number to its new value in a straight line over this long."},
    {0},
};

/* One assignment in one occurrence of an event. */
typedef struct Overlay {
    const Assignment *assignment;
    bool is_permanent;
    bool has_begun;
    double progress;
} Overlay;

static void patch(Cluster *cluster, const Action *action)
{
    Component *component = cluster->components[action->component];
    patch_apply(&action->patch, component->settings);
    component->reconfigure(component);
}

static bool blend(const Assignment *assignment, char *spec, double progress)
{
    const SettingType *type = assignment->setting->type;
    char *field = spec + assignment->offset;
    const char *target = (const char *)assignment->after + assignment->offset;
    if (progress == 1) {
        memcpy(field, target, type->size);
        return true;
    }
    g_autofree void *from = g_memdup2(field, type->size);
    return type->blend && type->blend(field, from, target, progress);
}

static void plan_steps(Planner *planner, Action action, TimeRange when, Time over)
{
    for (int step = 0; over > 0 && step < RAMP_STEPS; step++) {
        action.at = when.from + over / RAMP_STEPS * step;
        action.amount = (step + 0.5) / RAMP_STEPS;
        g_array_append_vals(planner->actions, &action, 1);
        action.description = NULL;
    }
    action.at = when.from + over;
    action.amount = 1;
    if (action.at < when.to)
        g_array_append_vals(planner->actions, &action, 1);
}

/* NULL after a problem. */
static const Assignment *assignment_of(Planner *planner, const Item *item)
{
    Assignment *assignment = g_hash_table_lookup(planner->shared, item);
    if (assignment)
        return assignment;
    assignment = ARENA_NEW(planner->reader->arena, Assignment, 1);
    if (!planner->resolve(planner->context, item, assignment))
        return NULL;
    g_hash_table_insert(planner->shared, (gpointer)item, assignment);
    return assignment;
}

static bool plan_assignment(Planner *planner, const EventSpec *event, const Item *item,
                            TimeRange when)
{
    Arena *arena = planner->reader->arena;
    const Time over = ((const SetOptions *)(const void *)event->options)->over;
    Overlay *overlay = ARENA_NEW(arena, Overlay, 1);
    overlay->assignment = assignment_of(planner, item);
    if (!overlay->assignment)
        return false;
    overlay->is_permanent = when.to == TIME_NEVER;

    Action action = {.apply = patch, .event = event, .detail = overlay};
    action.component = overlay->assignment->component;
    action.description =
        arena_printf(arena, "%s: %s %s %s", event->name, item->key->text,
                     over > 0 ? "starts towards" : "becomes", value_describe(arena, item->value));
    plan_steps(planner, action, when, over);
    if (overlay->is_permanent)
        return true;
    action.at = when.to;
    action.is_undo = true;
    action.description = arena_printf(arena, "%s: %s changes back", event->name, item->key->text);
    g_array_append_vals(planner->actions, &action, 1);
    return true;
}

static bool plan_set(Planner *planner, const EventSpec *event, TimeRange *when)
{
    const Value *map = event->target;
    const Time over = ((const SetOptions *)(const void *)event->options)->over;
    if (map->kind != VALUE_MAP || map->count == 0)
        return reader_fail(planner->reader, map->at,
                           "'set' takes paths with new values; write {readers.rate: 2000/s}");
    if (when->from + over > MIN(when->to, planner->duration))
        return reader_fail(planner->reader, value_locate(event->source, "over"),
                           "this ramp outlasts '%s'; shorten it",
                           when->to < planner->duration ? "for" : "duration");
    if ((event->lasts == TIME_NEVER ? over : event->lasts) > event->every)
        return reader_fail(planner->reader, value_locate(event->source, "every"),
                           "this change would begin again before it has ended; make 'every' at "
                           "least as long as '%s'",
                           event->lasts == TIME_NEVER ? "over" : "for");
    bool ok = true;
    for (size_t i = 0; i < map->count; i++)
        ok &= plan_assignment(planner, event, &map->items[i], *when);
    return ok;
}

/* Drops what a finished, permanent overlay hides for good, which keeps the stack short. */
static void drop_hidden(GPtrArray *stack, const Overlay *top)
{
    for (guint i = 0; i < stack->len && stack->pdata[i] != top;) {
        const Assignment *below = ((const Overlay *)stack->pdata[i])->assignment;
        if (below->component == top->assignment->component &&
            below->offset == top->assignment->offset &&
            below->setting->type == top->assignment->setting->type)
            g_ptr_array_remove_index(stack, i);
        else
            i++;
    }
}

static void update_stack(GPtrArray *stack, const Action *action)
{
    Overlay *overlay = (Overlay *)action->detail;
    overlay->progress = action->amount;
    if (action->is_undo)
        g_ptr_array_remove(stack, overlay);
    else if (!overlay->has_begun)
        g_ptr_array_add(stack, overlay);
    overlay->has_begun = true;
    if (overlay->is_permanent && overlay->progress == 1 && g_ptr_array_find(stack, overlay, NULL))
        drop_hidden(stack, overlay);
}

static bool compute_patch(Reader *reader, const GPtrArray *stack, Action *action)
{
    const Assignment *own = ((const Overlay *)action->detail)->assignment;
    g_autofree char *spec = g_memdup2(own->before, own->spec_size);
    for (guint i = 0; i < stack->len; i++) {
        const Overlay *overlay = stack->pdata[i];
        if (overlay->assignment->component == own->component &&
            !blend(overlay->assignment, spec, overlay->progress))
            return reader_fail(reader, value_locate(action->event->source, "over"),
                               "'%s' has no values between its old and new one; remove 'over'",
                               overlay->assignment->setting->name);
    }
    const size_t size = own->setting->type->size;
    action->patch =
        (Patch){own->offset, size, arena_duplicate(reader->arena, spec + own->offset, size),
                own->path, own->written};
    return true;
}

static void compute_patches(Planner *planner)
{
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    for (guint i = 0; i < planner->actions->len; i++) {
        Action *action = &g_array_index(planner->actions, Action, i);
        if (action->apply != patch)
            continue;
        update_stack(stack, action);
        if (!compute_patch(planner->reader, stack, action))
            return;
    }
}

const EventKind EVENT_SET = {
    .name = "set",
    .help = "Gives settings new values, as `{readers.rate: 2000/s}`. It takes those marked live.",
    .settings = SETTINGS,
    .plan = plan_set,
    .finalize = compute_patches,
};
