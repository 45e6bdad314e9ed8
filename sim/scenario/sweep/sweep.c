#include "scenario/sweep/sweep.h"

#include "base/words.h"
#include "scenario/assignments.h"
#include "scenario/outline.h"
#include "scenario/paths.h"

#include <assert.h>

enum { MAX_COMBINATIONS = 10000000 };

static bool read_axis(Reader *reader, const Value *root, const Item *item, SweepAxis *axis)
{
    const Value *values = item->value;
    if (!outline_check_path(reader, root, item->key))
        return false;
    if (values->kind != VALUE_LIST || values->count == 0)
        return reader_fail(reader, values->at,
                           "the sweep of '%s' %s; write its values as [1, 2, 4]", item->key->text,
                           values->kind == VALUE_LIST ? "is empty" : "is not a list");
    const char **labels = ARENA_NEW(reader->arena, const char *, values->count);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < values->count; i++) {
        const Value *value = values->items[i].value;
        labels[i] =
            arena_adopt(reader->arena, words_printable(value_describe(reader->arena, value)));
        if (!g_hash_table_add(seen, (gpointer)labels[i]))
            return reader_fail(reader, value->at, "the sweep of '%s' has %.80s twice; keep one",
                               item->key->text, labels[i]);
    }
    *axis = (SweepAxis){.path = item->key, .values = values, .labels = labels};
    return true;
}

static bool count_combinations(Reader *reader, Location at, Sweep *sweep)
{
    double count = 1;
    for (size_t i = 0; i < sweep->axis_count; i++)
        count *= (double)sweep->axes[i].values->count;
    if (count > MAX_COMBINATIONS)
        return reader_fail(reader, at,
                           "this sweep has %s combinations, and the limit is %s even with --force; "
                           "use fewer values, or find a boundary with 'herdsim solve'",
                           unit_format(UNIT_COUNT, count).text,
                           unit_format(UNIT_COUNT, MAX_COMBINATIONS).text);
    for (size_t i = sweep->axis_count; i-- > 0;) {
        sweep->axes[i].stride = sweep->combinations;
        sweep->combinations *= sweep->axes[i].values->count;
    }
    return true;
}

/* Axes apply in order, so a later one would silently undo an earlier one within it. */
static bool check_order(Reader *reader, const Value *root, const Sweep *sweep)
{
    for (const SweepAxis *later = sweep->axes; later < sweep->axes + sweep->axis_count; later++)
        for (const SweepAxis *earlier = sweep->axes; earlier < later; earlier++)
            if (path_covers(root, later->path->text, earlier->path->text))
                return reader_fail(reader, later->path->at,
                                   "'%s' would replace the sweep of '%s'; put it first or drop one",
                                   later->path->text, earlier->path->text);
    return true;
}

bool sweep_read(Reader *reader, const Value *root, Sweep *sweep)
{
    enum { MAX_AXES = 64 };
    *sweep = (Sweep){.combinations = 1};
    const Value *section = value_get(root, "sweep");
    if (!section)
        return true;
    if (section->kind != VALUE_MAP || section->count > MAX_AXES)
        return reader_fail(reader, section->at,
                           "'sweep' takes up to %d paths with lists; write {db.nodes: [2, 4, 8]}",
                           MAX_AXES);
    sweep->axes = ARENA_NEW(reader->arena, SweepAxis, section->count);
    bool ok = true;
    for (const Item *item = section->items; item < section->items + section->count; item++)
        if (item->value->kind != VALUE_NULL)
            ok &= read_axis(reader, root, item, &sweep->axes[sweep->axis_count++]);
    return ok && check_order(reader, root, sweep) && count_combinations(reader, section->at, sweep);
}

void sweep_note_variant(Sweep *sweep, const Value *tree)
{
    for (SweepAxis *axis = sweep->axes; axis < sweep->axes + sweep->axis_count; axis++) {
        const PathOwner owner = path_owner(tree, axis->path->text);
        axis->is_in_some_variant |=
            owner.item && *owner.rest && owner.item->value->kind != VALUE_NULL;
    }
}

static size_t position(const SweepAxis *axis, size_t combination)
{
    return combination / axis->stride % axis->values->count;
}

const Value *sweep_apply(Reader *reader, const Sweep *sweep, size_t combination, const Value *tree,
                         const Value **overrides)
{
    assert(combination < sweep->combinations);
    for (const SweepAxis *axis = sweep->axes; tree && axis < sweep->axes + sweep->axis_count;
         axis++) {
        const Item *owner = path_owner(tree, axis->path->text).item;
        if (axis->is_in_some_variant && (!owner || owner->value->kind == VALUE_NULL))
            continue;
        const Item change = {axis->path, axis->values->items[position(axis, combination)].value};
        *overrides = overrides_append(reader->arena, *overrides, change);
        tree = path_set(reader, tree, change);
    }
    return tree;
}

char *sweep_name(const Sweep *sweep, const char *variant, size_t combination)
{
    assert(combination < sweep->combinations);
    GString *name = g_string_new(variant);
    for (const SweepAxis *axis = sweep->axes; axis < sweep->axes + sweep->axis_count; axis++)
        g_string_append_printf(name, "%s%s=%s", name->len > 0 ? ", " : "", axis->path->text,
                               axis->labels[position(axis, combination)]);
    return g_string_free(name, FALSE);
}
