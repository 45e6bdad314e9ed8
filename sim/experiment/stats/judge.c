#include "experiment/stats/judge.h"

#include <assert.h>
#include <math.h>

/* A gate on an extreme allows this share of the runs to break its limit. */
static const double MAX_BREACH_SHARE = 0.05;

/* Unclear if the interval straddles the limit. Without one, the value itself is judged. */
static Verdict judge_interval(const Gate *gate, Estimate estimate)
{
    if (isnan(estimate.low))
        estimate.low = estimate.high = estimate.mean;
    if (isnan(estimate.high))
        estimate.high = INFINITY;
    const bool low_holds = gate_holds(gate, estimate.low);
    if (low_holds != gate_holds(gate, estimate.high) ||
        (!low_holds && estimate.low < gate->limit && gate->limit < estimate.high))
        return VERDICT_UNCLEAR;
    return low_holds ? VERDICT_PASS : VERDICT_FAIL;
}

/* A score that rises as a value moves towards the failing side of the gate. */
static double signed_excess(const Gate *gate, double value)
{
    if (gate->relation == RELATION_EQUAL)
        return fabs(value - gate->limit);
    const bool wants_less = gate->relation == RELATION_BELOW || gate->relation == RELATION_AT_MOST;
    return wants_less ? value : -value;
}

/* The same, except that a guarantee such as linearizability has a fixed worse direction, whatever
 * the gate asks. */
static double severity(const Gate *gate, double value)
{
    const unsigned traits = gate->entry->metric->traits;
    if (traits & (METRIC_WORST_HIGH | METRIC_WORST_LOW))
        return traits & METRIC_WORST_HIGH ? value : -value;
    return signed_excess(gate, value);
}

static void judge_worst(const Gate *gate, const double *values, size_t count, GateRecord *record)
{
    double worst = NAN;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(values[i]) &&
            (isnan(worst) || severity(gate, values[i]) > severity(gate, worst))) {
            worst = values[i];
            record->worst_replication = i + 1;
        }
    }
    record->judged = (Estimate){worst, NAN, NAN, 1};
    record->verdict = gate_holds(gate, worst) ? VERDICT_PASS : VERDICT_FAIL;
}

/* No interval could ever pass `success == 100%`, `timed_out == 0` or `recovered == yes`. */
static bool allows_no_exception(const Gate *gate)
{
    const Metric *metric = gate->entry->metric;
    if (metric->traits & (METRIC_WORST_HIGH | METRIC_WORST_LOW))
        return true;
    if (metric->unit == UNIT_YES_NO)
        return gate->limit == 0 || gate->limit == 1;
    if (gate->entry->times >= 0)
        return false;
    const bool is_part = metric->unit == UNIT_SHARE && !(metric->traits & METRIC_UNBOUNDED);
    if (gate->limit == 0)
        return gate->relation == RELATION_EQUAL || gate->relation == RELATION_AT_MOST;
    return is_part && gate->limit == 1 &&
           (gate->relation == RELATION_EQUAL || gate->relation == RELATION_AT_LEAST);
}

static void judge_extreme(const Gate *gate, const double *values, size_t count, double tail,
                          Judgement *judgement)
{
    /* An infinite value is a breach, and says nothing about the spread of the others. */
    g_autofree double *finite = g_new(double, count);
    double runs = 0;
    for (size_t i = 0; i < count; i++) {
        finite[i] = isfinite(values[i]) ? values[i] : NAN;
        runs += !isnan(values[i]);
        judgement->breaches += !isnan(values[i]) && !gate_holds(gate, values[i]);
    }
    const double breaches = (double)judgement->breaches;
    GateRecord *record = &judgement->record;
    if (runs == 1 || estimate_binomial(breaches, runs, tail).low > MAX_BREACH_SHARE) {
        judge_worst(gate, values, count, record);
        return;
    }
    /* The bounds are one-sided, so each may take the risk of both tails. */
    record->judged = estimate_tolerance_bounds(finite, count, 2 * tail);
    record->judged.low = record->judged.low < 0 ? 0 : record->judged.low;
    const bool passes = breaches <= MAX_BREACH_SHARE * runs * (1 + 1e-9) &&
                        judge_interval(gate, record->judged) == VERDICT_PASS;
    record->verdict = passes ? VERDICT_PASS : VERDICT_UNCLEAR;
}

static bool rests_on_backlog(const VariantStats *stats, const CatalogEntry *entry)
{
    return backlogs_affect(&stats->variant->model, stats->backlogs, entry);
}

static bool has_enough_trials(const VariantStats *stats, const CatalogEntry *entry)
{
    const double trials = stats->sums[variant_stats_index(stats, entry)].trials;
    return !entry->metric->trials || trials >= fmax(entry->metric->evidence.min, 1);
}

static void judge_values(const VariantStats *stats, size_t index, double tail, Judgement *judgement)
{
    const Gate *gate = &stats->variant->gates[index];
    const double *values = stats->gated[index].values;
    GateRecord *record = &judgement->record;
    if (estimate_mean(values, stats->count).count == 0) {
        judgement->basis = BASIS_MISSING_VALUE;
    } else if (allows_no_exception(gate)) {
        judgement->basis = BASIS_NO_EXCEPTION;
        judge_worst(gate, values, stats->count, record);
    } else if (catalog_is_extreme(gate->entry)) {
        judgement->basis = BASIS_EXTREME;
        judge_extreme(gate, values, stats->count, tail, judgement);
    } else {
        judgement->basis = BASIS_INTERVAL;
        record->judged = variant_stats_gate_estimate(stats, index, tail);
        record->verdict = judge_interval(gate, record->judged);
    }
}

/* Gives a verdict that rests on something other than the values. */
static Judgement overrule(Judgement judgement, Verdict verdict, VerdictBasis basis)
{
    judgement.record.verdict = verdict;
    judgement.record.judged = (Estimate){NAN, NAN, NAN, 0};
    judgement.record.worst_replication = 0;
    judgement.basis = basis;
    return judgement;
}

Judgement judge_gate(const VariantStats *stats, size_t gate, double tail)
{
    assert(gate < stats->variant->gate_count);
    const Gate *asked = &stats->variant->gates[gate];
    Judgement judgement = {.record = {asked->text,
                                      asked->metric,
                                      RELATION_SIGNS[asked->relation],
                                      asked->limit,
                                      VERDICT_UNCLEAR,
                                      {NAN, NAN, NAN, 0},
                                      0}};
    if (stats->overloads > 0)
        return overrule(judgement, VERDICT_FAIL, BASIS_OVERLOAD);
    if (!asked->entry)
        return overrule(judgement, VERDICT_UNCLEAR, BASIS_MISSING_VALUE);
    if (asked->only_needs_stability)
        return overrule(judgement,
                        rests_on_backlog(stats, asked->entry) ? VERDICT_FAIL : VERDICT_PASS,
                        BASIS_BACKLOG);
    judge_values(stats, gate, tail, &judgement);
    if (judgement.record.verdict == VERDICT_FAIL)
        return judgement;
    if (rests_on_backlog(stats, asked->entry))
        return overrule(judgement, VERDICT_FAIL, BASIS_BACKLOG);
    if (!has_enough_trials(stats, asked->entry))
        return overrule(judgement, VERDICT_UNCLEAR, BASIS_TOO_FEW_TRIALS);
    /* Replications without a value may be the very ones that would fail. */
    if (judgement.record.verdict == VERDICT_PASS && stats->gated[gate].unexplained_gaps > 0)
        return overrule(judgement, VERDICT_UNCLEAR, BASIS_MISSING_VALUE);
    return judgement;
}

const GateRecord *judge_gates(const VariantStats *stats)
{
    const size_t count = stats->variant->gate_count;
    GateRecord *records = ARENA_NEW(stats->arena, GateRecord, count);
    for (size_t i = 0; i < count; i++)
        records[i] = judge_gate(stats, i, TAIL_OF_95).record;
    return records;
}

Verdict judge_variant(const VariantStats *stats, const GateRecord *gates)
{
    const size_t count = stats->variant->gate_count;
    if (stats->overloads > 0)
        return VERDICT_FAIL;
    Verdict verdict = count > 0 ? VERDICT_PASS : VERDICT_NONE;
    for (size_t i = 0; verdict != VERDICT_FAIL && i < count; i++)
        if (gates[i].verdict != VERDICT_PASS)
            verdict = gates[i].verdict;
    return verdict;
}
