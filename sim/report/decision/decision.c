#include "report/decision/decision.h"

#include "report/decision/weighing.h"
#include "report/lists.h"
#include "report/phrases.h"

#include <math.h>
#include <string.h>

enum { MOST_EXPLAINED = 6 };

static GPtrArray *columns_with(const Comparison *comparison, Verdict verdict)
{
    GPtrArray *columns = g_ptr_array_new();
    for (size_t i = 0; i < comparison->column_count; i++)
        if (comparison->columns[i].variant->verdict == verdict)
            g_ptr_array_add(columns, (gpointer)&comparison->columns[i]);
    return columns;
}

static void append_clause(GString *text, const Comparison *comparison, Verdict verdict,
                          const char *of_one, const char *of_several)
{
    g_autoptr(GPtrArray) names = columns_with(comparison, verdict);
    for (guint i = 0; i < names->len; i++)
        names->pdata[i] = (gpointer)((const Column *)names->pdata[i])->label;
    if (names->len > 0)
        g_string_append_printf(text, "%s%s %s", text->len > 0 ? "; " : "",
                               phrase_list(comparison->arena, names),
                               names->len > 1 ? of_several : of_one);
}

static const char *make_headline(const Comparison *comparison, guint passes)
{
    bool has_gates = false;
    bool is_all_judged = true;
    bool is_complete = true;
    bool is_overloaded = false;
    for (size_t i = 0; i < comparison->column_count; i++) {
        has_gates |= comparison->columns[i].variant->gate_count > 0;
        is_all_judged &= comparison->columns[i].variant->verdict != VERDICT_NONE;
        is_complete &= run_is_complete(comparison->columns[i].run);
        is_overloaded |= comparison->columns[i].variant->is_overloaded;
    }
    if (!has_gates && is_complete && !is_overloaded)
        return "There are no gates to pass. Add some under 'gates', such as a limit on latency.";
    const bool none_passes = is_all_judged && passes == 0 && comparison->column_count > 1;
    GString *text = g_string_new(none_passes ? "No variant passes" : "");
    append_clause(text, comparison, VERDICT_PASS, "passes every gate", "pass every gate");
    append_clause(text, comparison, VERDICT_UNCLEAR, "is unclear", "are unclear");
    append_clause(text, comparison, VERDICT_FAIL, "fails", "fail");
    if (is_complete)
        append_clause(text, comparison, VERDICT_NONE, "has no gates", "have no gates");
    else
        append_clause(text, comparison, VERDICT_NONE, "has no verdict, as its run is not complete",
                      "have no verdict, as their run is not complete");
    return arena_adopt(comparison->arena, g_string_free(g_string_append_c(text, '.'), FALSE));
}

static const char *explain_gate(const Column *column, const GateRecord *gate)
{
    Arena *arena = column->arena;
    const MetricRecord *metric = column_metric(column, "%s", gate->metric);
    const Estimate judged = gate->judged;
    if (!metric || isnan(judged.mean))
        return arena_printf(arena, "%s (%s)", gate->text,
                            gate->verdict == VERDICT_FAIL ? "a backlog is still growing"
                                                          : "there was too little to judge");
    if (isinf(judged.mean) && gate->verdict == VERDICT_FAIL)
        return arena_printf(arena, "%s (%s)", gate->text,
                            strstr(gate->metric, ".latency_") || strstr(gate->metric, ".worst_p99")
                                ? "too many requests were not ok"
                                : "never, in one replication or more");
    const Unit unit = metric->unit;
    if (gate->worst_replication > 0)
        return arena_printf(arena, "%s (%s in replication %" G_GUINT64_FORMAT ")", gate->text,
                            unit_format(unit, judged.mean).text, gate->worst_replication);
    if (gate->verdict == VERDICT_UNCLEAR && !isnan(judged.low) && !isfinite(judged.high))
        return arena_printf(arena, "%s (%s or more)", gate->text,
                            unit_format(unit, judged.low).text);
    if (gate->verdict == VERDICT_UNCLEAR && !isnan(judged.low))
        return arena_printf(arena, "%s (between %s and %s)", gate->text,
                            unit_format(unit == UNIT_YES_NO ? UNIT_SHARE : unit, judged.low).text,
                            unit_format(unit == UNIT_YES_NO ? UNIT_SHARE : unit, judged.high).text);
    return arena_printf(arena, "%s (%s)", gate->text,
                        unit == UNIT_YES_NO ? phrase_value(arena, metric)
                                            : unit_format(unit, judged.mean).text);
}

static const char *explain_verdict(const Column *column)
{
    const VariantRecord *variant = column->variant;
    if (variant->is_overloaded)
        return arena_printf(column->arena, "%s is overloaded: it outgrew 'limits.memory'.",
                            column->label);
    g_autoptr(GPtrArray) gates = g_ptr_array_new();
    for (const GateRecord *gate = variant->gates; gate < variant->gates + variant->gate_count;
         gate++)
        if (gate->verdict == variant->verdict)
            g_ptr_array_add(gates, (gpointer)explain_gate(column, gate));
    return arena_printf(column->arena, "%s %s %s.", column->label,
                        variant->verdict == VERDICT_FAIL ? "misses" : "may or may not meet",
                        phrase_list(column->arena, gates));
}

static void add_trade_offs(const Comparison *comparison, const GPtrArray *passing,
                           GPtrArray *reasons)
{
    const Column *baseline = &comparison->columns[comparison->baseline];
    if (comparison->column_count < 2 || passing->len == 0)
        return;
    for (size_t i = 0; i < comparison->column_count; i++) {
        if (comparison->columns[i].variant->replications < 2) {
            g_ptr_array_add(reasons,
                            (gpointer) "One replication cannot tell a difference from chance; "
                                       "run more to see what each variant costs.");
            return;
        }
    }
    g_autoptr(GArray) measures = weighing_measures(comparison);
    for (guint i = 0; i < MIN(passing->len, MOST_EXPLAINED) && !baseline->variant->is_overloaded;
         i++)
        if (passing->pdata[i] != baseline)
            g_ptr_array_add(
                reasons, (gpointer)weigh_against_baseline(comparison, measures, passing->pdata[i]));
    if (passing->len > (g_ptr_array_find((GPtrArray *)passing, baseline, NULL) ? 2U : 1U))
        g_ptr_array_add(reasons, (gpointer)weigh_rivals(comparison, measures, passing));
}

Decision decision_make(const Comparison *comparison)
{
    READ_AT_ONCE(comparison->results);
    g_autoptr(GPtrArray) passing = columns_with(comparison, VERDICT_PASS);
    /* Without gates, every variant of a complete run is worth weighing. */
    g_autoptr(GPtrArray) ungated = columns_with(comparison, VERDICT_NONE);
    const bool is_ungated = passing->len == 0 && run_is_complete(comparison->run);
    GPtrArray *reasons = g_ptr_array_new();
    add_trade_offs(comparison, is_ungated ? ungated : passing, reasons);
    for (size_t i = 0, explained = 0; i < comparison->column_count && explained < MOST_EXPLAINED;
         i++) {
        const Verdict verdict = comparison->columns[i].variant->verdict;
        if (verdict == VERDICT_FAIL || verdict == VERDICT_UNCLEAR) {
            g_ptr_array_add(reasons, (gpointer)explain_verdict(&comparison->columns[i]));
            explained++;
        }
    }
    return (Decision){make_headline(comparison, passing->len),
                      list_finish(comparison->arena, reasons)};
}
