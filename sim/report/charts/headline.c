#include "report/charts/headline.h"

#include "report/charts/by_metric.h"

#include <math.h>

/* Some of the variants, and the range of their values in one metric. */
typedef struct VariantGroup {
    size_t count;
    const Column *first[2];
    const Column *lowest; /* NULL if none has a value */
    const Column *highest;
    const Column *valueless; /* one that has no value, or NULL */
    bool is_judged_worse;    /* some variant fails with a value that is within the limit */
} VariantGroup;

static void group_add(VariantGroup *group, const Column *column, const char *metric)
{
    if (group->count < G_N_ELEMENTS(group->first))
        group->first[group->count] = column;
    group->count++;
    group->is_judged_worse |= *describe_judgement(column, metric) != '\0';
    const double value = column_mean(column, "%s", metric);
    if (isnan(value)) {
        group->valueless = column;
        return;
    }
    if (!group->lowest || value < column_mean(group->lowest, "%s", metric))
        group->lowest = column;
    if (!group->highest || value > column_mean(group->highest, "%s", metric))
        group->highest = column;
}

/* The variants whose gate on the metric has this verdict. */
static VariantGroup group_by_verdict(const VariantComparison *comparison, const char *metric,
                                     Verdict verdict)
{
    VariantGroup group = {0};
    for (size_t i = 0; i < comparison->column_count; i++) {
        const GateRecord *gate = column_gate(&comparison->columns[i], metric);
        if (gate && gate->verdict == verdict)
            group_add(&group, &comparison->columns[i], metric);
    }
    return group;
}

typedef enum Relevance {
    RELEVANCE_NONE,
    RELEVANCE_DIFFERS,
    RELEVANCE_ALL_PASS,
    RELEVANCE_NONE_PASS,
    RELEVANCE_SEPARATES,
    RELEVANCE_CURES_BASELINE
} Relevance;

static Relevance relevance_of(const VariantComparison *comparison, Row row)
{
    bool any_passes = false;
    bool any_misses = false;
    bool differs = false;
    for (size_t i = 0; i < comparison->column_count; i++) {
        const GateRecord *gate = column_gate(&comparison->columns[i], row.metric);
        any_passes |= gate && gate->verdict == VERDICT_PASS;
        any_misses |= gate && gate->verdict != VERDICT_PASS;
        differs |= shift_is_clear(row.cells[i].shift);
    }
    const GateRecord *baseline =
        column_gate(&comparison->columns[comparison->baseline], row.metric);
    if (any_passes && baseline && baseline->verdict == VERDICT_FAIL)
        return RELEVANCE_CURES_BASELINE;
    if (any_misses)
        return any_passes ? RELEVANCE_SEPARATES : RELEVANCE_NONE_PASS;
    if (any_passes)
        return RELEVANCE_ALL_PASS;
    return differs ? RELEVANCE_DIFFERS : RELEVANCE_NONE;
}

const char *headline_metric(const VariantComparison *comparison)
{
    const char *metric = NULL;
    Relevance highest = RELEVANCE_NONE;
    size_t max_failures = 0;
    for (size_t i = 0; i < comparison->row_count; i++) {
        const Relevance relevance = relevance_of(comparison, comparison->rows[i]);
        const size_t failures =
            group_by_verdict(comparison, comparison->rows[i].metric, VERDICT_FAIL).count;
        if (relevance > highest ||
            (relevance == RELEVANCE_SEPARATES && highest == relevance && failures > max_failures)) {
            highest = relevance;
            max_failures = failures;
            metric = comparison->rows[i].metric;
        }
    }
    return metric;
}

/* "12ms", "12ms to 40ms", or "12ms to 40ms, or no value". */
static const char *describe_range(Arena *arena, VariantGroup group, const char *metric)
{
    if (!group.lowest)
        return describe_value(group.valueless, metric);
    const char *low = describe_value(group.lowest, metric);
    const char *high = describe_value(group.highest, metric);
    const char *range = g_str_equal(low, high) ? low : arena_printf(arena, "%s to %s", low, high);
    if (!group.valueless)
        return range;
    return arena_printf(arena, "%s, or %s", range, describe_value(group.valueless, metric));
}

/* " in 'a' (12ms) and 'b' (40ms)", or " in 3 variants (12ms to 40ms)". Names are quoted, as a
 * variant may be called `three`. */
static void append_group(GString *text, const VariantComparison *comparison, VariantGroup group,
                         const char *metric)
{
    if (comparison->column_count == 1) {
        g_string_append_printf(text, " (%s%s)", describe_value(group.first[0], metric),
                               describe_judgement(group.first[0], metric));
    } else if (group.count <= G_N_ELEMENTS(group.first)) {
        for (size_t i = 0; i < group.count; i++)
            g_string_append_printf(text, " %s '%s' (%s%s)", i == 0 ? "in" : "and",
                                   group.first[i]->label, describe_value(group.first[i], metric),
                                   describe_judgement(group.first[i], metric));
    } else {
        g_string_append_printf(text, " in %s%zu variants (%s%s)",
                               group.count == comparison->column_count ? "all " : "", group.count,
                               describe_range(comparison->arena, group, metric),
                               group.is_judged_worse ? ", but judged as worse" : "");
    }
}

/* NULL if no variant has a verdict on the metric. */
static const char *state_verdicts(const VariantComparison *comparison, const char *metric)
{
    static const Verdict verdicts[] = {VERDICT_FAIL, VERDICT_UNCLEAR, VERDICT_PASS};
    static const char *const first_verbs[] = {"fails its gate", "is unclear at its gate",
                                              "passes its gate"};
    static const char *const later_verbs[] = {"fails", "is unclear", "passes"};
    g_autoptr(GPtrArray) clauses = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(verdicts); i++) {
        const VariantGroup group = group_by_verdict(comparison, metric, verdicts[i]);
        if (group.count == 0)
            continue;
        GString *clause = g_string_new(clauses->len == 0 ? first_verbs[i] : later_verbs[i]);
        append_group(clause, comparison, group, metric);
        g_ptr_array_add(clauses, g_string_free(clause, FALSE));
    }
    if (clauses->len == 0)
        return NULL;
    GString *sentence = g_string_new(metric);
    for (guint i = 0; i < clauses->len; i++) {
        if (i > 0)
            g_string_append(sentence, i + 1 == clauses->len ? ", and" : ",");
        g_string_append_printf(sentence, " %s", (const char *)clauses->pdata[i]);
    }
    return arena_adopt(comparison->arena, g_string_free(sentence, FALSE));
}

/* A variant can pass by not answering. So this names the first success rate in the table at which
 * one that passes has under half of another's, as "; but w.success is 0% in 'a'". */
static const char *state_lost_success(const VariantComparison *comparison, const char *headline)
{
    Arena *arena = comparison->arena;
    for (const Row *row = comparison->rows; row < comparison->rows + comparison->row_count; row++) {
        if (!g_str_has_suffix(metric_without_phase(arena, row->metric), ".success") ||
            g_str_equal(row->metric, headline))
            continue;
        VariantGroup all = {0};
        VariantGroup passing = {0};
        for (size_t i = 0; i < comparison->column_count; i++) {
            const Column *column = &comparison->columns[i];
            group_add(&all, column, row->metric);
            if (column->variant->verdict == VERDICT_PASS)
                group_add(&passing, column, row->metric);
        }
        if (passing.lowest && column_mean(passing.lowest, "%s", row->metric) <
                                  column_mean(all.highest, "%s", row->metric) / 2)
            return arena_printf(arena, "; but %s is %s in '%s'", row->metric,
                                describe_value(passing.lowest, row->metric), passing.lowest->label);
    }
    return "";
}

const char *headline_finding(const VariantComparison *comparison, const char *metric)
{
    Arena *arena = comparison->arena;
    const char *verdicts = state_verdicts(comparison, metric);
    if (verdicts)
        return arena_printf(arena, "%s%s", verdicts, state_lost_success(comparison, metric));
    VariantGroup all = {0};
    for (size_t i = 0; i < comparison->column_count; i++)
        group_add(&all, &comparison->columns[i], metric);
    if (!all.lowest)
        return arena_printf(arena, "%s has no value", metric);
    const char *low = describe_value(all.lowest, metric);
    const char *high = describe_value(all.highest, metric);
    if (g_str_equal(low, high))
        return arena_printf(arena, "%s is %s", metric, describe_range(arena, all, metric));
    return arena_printf(arena, "%s ranges from %s in '%s' to %s in '%s'", metric, low,
                        all.lowest->label, high, all.highest->label);
}
