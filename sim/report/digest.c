#include "report/digest.h"

#include "report/decision/decision.h"
#include "report/lists.h"
#include "report/phrases.h"
#include "report/prose.h"
#include "report/table.h"
#include "report/terminal.h"

static const char *describe_replications(Arena *arena, const RunRecord *run)
{
    size_t fewest = SIZE_MAX;
    size_t most = 0;
    for (size_t i = 0; i < run->variant_count; i++) {
        fewest = MIN(fewest, run->variants[i].replications);
        most = MAX(most, run->variants[i].replications);
    }
    return phrase_replications(arena, fewest, most);
}

static const char *describe_run(const Comparison *comparison, const RunRecord *run)
{
    Arena *arena = comparison->arena;
    const VariantRecord *variant =
        run == comparison->run ? comparison->columns[comparison->baseline].variant : run->variants;
    return arena_printf(
        arena, "Run %s%s%s%s, seed %" G_GUINT64_FORMAT ": %s of %s%s.",
        phrase_run_number(arena, run), comparison->run_count > 1 ? " of " : "",
        comparison->run_count > 1 ? run->scenario : "", phrase_status(arena, run), run->seed,
        describe_replications(arena, run), unit_format(UNIT_SECONDS, variant->duration).text,
        variant->warmup > 0 ? arena_printf(arena, ", less %s of warm-up",
                                           unit_format(UNIT_SECONDS, variant->warmup).text)
                            : "");
}

const char *const *digest_method(const Comparison *comparison)
{
    GPtrArray *lines = g_ptr_array_new();
    for (size_t i = 0; i < comparison->run_count; i++)
        g_ptr_array_add(lines, (gpointer)describe_run(comparison, comparison->runs[i]));
    const bool has_intervals = comparison->columns[comparison->baseline].variant->replications > 1;
    g_ptr_array_add(lines,
                    (gpointer)(has_intervals ? "± or a range is the 95% interval, ≥ a lower bound, "
                                               "and a time after a name the window of a peak."
                                             : "One replication gives no intervals. ≥ is a lower "
                                               "bound, and a time in brackets a peak's window."));
    return list_finish(comparison->arena, lines);
}

static const char *attribute_note(const Comparison *comparison, const char *note)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < comparison->column_count; i++) {
        const VariantRecord *variant = comparison->columns[i].variant;
        for (size_t n = 0; n < variant->note_count; n++)
            if (g_str_equal(variant->notes[n], note))
                g_ptr_array_add(names, (gpointer)comparison->columns[i].label);
    }
    if (names->len == comparison->column_count)
        return note;
    return arena_printf(comparison->arena, "%s: %s", phrase_list(comparison->arena, names), note);
}

const char *const *digest_notes(const Comparison *comparison)
{
    GPtrArray *notes = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < comparison->column_count; i++) {
        const VariantRecord *variant = comparison->columns[i].variant;
        for (size_t n = 0; n < variant->note_count; n++)
            if (g_hash_table_add(seen, (gpointer)variant->notes[n]))
                g_ptr_array_add(notes, (gpointer)attribute_note(comparison, variant->notes[n]));
    }
    return list_finish(comparison->arena, notes);
}

static gboolean is_same_story(gconstpointer a, gconstpointer b)
{
    const Story *first = a;
    const Story *second = b;
    bool is_same = first->moment_count == second->moment_count;
    for (size_t i = 0; is_same && i < first->moment_count; i++)
        is_same = first->moments[i].time == second->moments[i].time &&
                  g_str_equal(first->moments[i].text, second->moments[i].text);
    return is_same;
}

const Story *const *digest_stories(const Comparison *comparison, size_t most, size_t *untold)
{
    GPtrArray *stories = g_ptr_array_new();
    g_autoptr(GPtrArray) casts = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    size_t told = 0;
    for (; told < comparison->column_count && stories->len < most; told++) {
        const Column *column = &comparison->columns[told];
        Story *story = ARENA_NEW(comparison->arena, Story, 1);
        story->moments = account_tell(column, &story->moment_count);
        guint index = stories->len;
        if (!g_ptr_array_find_with_equal_func(stories, story, is_same_story, &index)) {
            g_ptr_array_add(stories, story);
            g_ptr_array_add(casts, g_ptr_array_new());
        }
        g_ptr_array_add(casts->pdata[index], (gpointer)column->label);
    }
    for (guint i = 0; i < stories->len; i++)
        ((Story *)stories->pdata[i])->names = phrase_list(comparison->arena, casts->pdata[i]);
    *untold = comparison->column_count - told;
    return list_finish(comparison->arena, stories);
}

static void print_stories(const Comparison *comparison, Format format, FILE *out)
{
    enum { MOST_STORIES = 6 };
    Arena *arena = comparison->arena;
    size_t untold = 0;
    prose_print_heading(format, out, "What happened");
    for (const Story *const *story = digest_stories(comparison, MOST_STORIES, &untold); *story;
         story++) {
        if (comparison->column_count > 1)
            prose_print(format, out, arena_printf(arena, "%s:", (*story)->names));
        for (size_t i = 0; i < (*story)->moment_count; i++) {
            const Moment *moment = &(*story)->moments[i];
            const UnitText time = account_time(moment->time);
            if (format == FORMAT_TABLE)
                terminal_print_wrapped(out, arena_printf(arena, "  %10s  ", time.text),
                                       moment->text);
            else
                prose_print_item(format, out,
                                 arena_printf(arena, "%s: %s", time.text, moment->text));
        }
    }
    if (untold > 0)
        prose_print(format, out,
                    arena_printf(arena, "For the other %zu, see 'herdsim report'.", untold));
}

void digest_print(const Comparison *comparison, Format format, FILE *out)
{
    if (comparison->run_count == 1)
        prose_print(format, out, phrase_title(comparison->arena, comparison->run));
    for (const char *const *line = digest_method(comparison); *line; line++)
        prose_print(format, out, *line);
    fputc('\n', out);
    g_autoptr(Sheet) table = table_make(comparison);
    sheet_print(table, format, out);

    print_stories(comparison, format, out);
    const char *const *notes = digest_notes(comparison);
    if (*notes)
        prose_print_heading(format, out, "Notes");
    prose_print_items(format, out, notes);
    const Decision decision = decision_make(comparison);
    prose_print_heading(format, out, "Decision");
    prose_print(format, out, decision.headline);
    prose_print_items(format, out, decision.reasons);
}
