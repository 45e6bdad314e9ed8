#include "experiment/gate_notes.h"

#include "experiment/judge.h"

#include <math.h>

static double trials_of(const Harvest *harvest, const CatalogEntry *entry)
{
    return harvest->sums[harvest_index(harvest, entry)].trials;
}

static const char *trials_name(const CatalogEntry *entry)
{
    const char *name = entry->metric->evidence.trials;
    return name ? name : "requests";
}

/* With none among n, the chance of one is below 3 ÷ n with 95% confidence: the rule of three. */
static void note_missable_exception(Harvest *harvest, const Gate *gate)
{
    const bool has_trials = gate->entry->metric->trials != NULL;
    const double trials = has_trials ? trials_of(harvest, gate->entry) : (double)harvest->count;
    const double chance = -expm1(log(0.05) / trials);
    const char *noun = has_trials ? trials_name(gate->entry) : "replications";
    /* Two digits are enough, and let variants with the same traffic share the note. */
    const double digit = pow(10, fmax(floor(log10(1 / chance)) - 1, 0));
    if (chance > 0.5)
        harvest_note(
            harvest,
            "'%s' held, but with so few %s that even a common exception could have been missed.",
            gate->text, noun);
    else
        harvest_note(
            harvest,
            "'%s' held throughout. An exception rarer than 1 in %s %s could have been missed.",
            gate->text, unit_format(UNIT_COUNT, floor(1 / chance / digit) * digit).text, noun);
}

void gate_notes_too_little(Harvest *harvest, const CatalogEntry *entry)
{
    const Evidence *evidence = &entry->metric->evidence;
    if (evidence->remedy)
        harvest_note(harvest,
                     "%s had too little to check: %.0f %s in all, where it needs %.0f. %s.",
                     entry->name, trials_of(harvest, entry), trials_name(entry), evidence->least,
                     evidence->remedy);
    else
        harvest_note(harvest, "%s has no value here, as there were no %s, so its gate cannot pass.",
                     entry->name, trials_name(entry));
}

static void note_extreme(Harvest *harvest, const Gate *gate, const Judgement *judgement)
{
    if (judgement->breaches > 0 && judgement->breaches < harvest->count)
        harvest_note(harvest,
                     "%zu of %zu replications break '%s'. A gate on an extreme allows 1 in 20.",
                     judgement->breaches, harvest->count, gate->text);
    else if (judgement->record.verdict == VERDICT_UNCLEAR)
        harvest_note(
            harvest,
            "'%s' must hold in 19 runs of 20, and the replications vary too much to show that.",
            gate->text);
}

/* Names the tiers that a latency gate takes to have no queue. A cache's service time is mostly the
 * network's, so there it is only a detail, and none if the scenario says 'unlimited' itself. */
static void note_unlimited_workers(Harvest *harvest, const Gate *gate)
{
    const Model *model = &harvest->variant->model;
    const WorkloadSpec *workload = &model->workloads[gate->entry->component - model->tier_count];
    for (const TierSpec *tier = workload->to; tier; tier = tier->next) {
        const bool is_cache = g_str_equal(tier->kind->name, "cache");
        if (tier->workers != UNLIMITED || (delay_typical(&tier->service_time) == 0 && tier->next) ||
            (is_cache && value_get(tier->source, "workers")))
            continue;
        const size_t first = harvest->notes->len;
        harvest_note(
            harvest,
            "The latency gate rests on '%s' having unlimited workers, so that it never queues.",
            tier->name);
        if (is_cache)
            harvest_mark_details(harvest, first);
    }
}

static void note_latency(Harvest *harvest, const Gate *gate, const GateRecord *record)
{
    const size_t first = harvest->notes->len;
    if (isinf(record->judged.mean))
        harvest_note(harvest, "In the gate on %s, failed requests count as infinitely slow.",
                     gate->metric);
    harvest_mark_details(harvest, first); /* as the decision says so too */
    if (record->verdict != VERDICT_FAIL && gate->entry->subject == SUBJECT_WORKLOAD)
        note_unlimited_workers(harvest, gate);
}

static void note_gate(Harvest *harvest, const Gate *gate, const Judgement *judgement)
{
    const Verdict verdict = judgement->record.verdict;
    if (judgement->ground == GROUND_MISSING_VALUE)
        harvest_note(
            harvest, "%s has no value %s, so its gate cannot pass.", gate->metric,
            gate->entry &&
                    estimate_mean(harvest_values(harvest, gate->entry), harvest->count).count > 0
                ? "in some replications"
                : "here");
    else if (judgement->ground == GROUND_TOO_LITTLE)
        gate_notes_too_little(harvest, gate->entry);
    else if (judgement->ground == GROUND_NO_EXCEPTION && verdict == VERDICT_PASS)
        note_missable_exception(harvest, gate);
    else if (judgement->ground == GROUND_EXTREME)
        note_extreme(harvest, gate, judgement);
    else if (judgement->ground == GROUND_INTERVAL && verdict == VERDICT_UNCLEAR)
        harvest_note(harvest,
                     "'%s' is still unclear after %zu replications. A larger count of "
                     "'replications', or a longer run, may settle it.",
                     gate->text, harvest->count);
    if (gate->entry && catalog_is_latency(gate->entry))
        note_latency(harvest, gate, &judgement->record);
}

static void note_workload_backlog(Harvest *harvest, const WorkloadSpec *workload,
                                  const TierSpec *queue)
{
    harvest_note(
        harvest,
        "The unanswered requests of '%s' are still growing in number when the run ends, %s%s%s. "
        "Its success and latency would be worse in a longer run, so gates on them fail.",
        workload->name, queue ? "in the queue at '" : "between retries or in a limiter",
        queue ? queue->name : "", queue ? "'" : "");
}

static void note_backlogs(Harvest *harvest)
{
    const Model *model = &harvest->variant->model;
    for (size_t i = 0; i < model->workload_count; i++) {
        const Backlog *backlog = &harvest->backlogs[model_workload_component(model, i)];
        if (backlog->is_growing)
            note_workload_backlog(harvest, &model->workloads[i], backlog->queue);
    }
    /* A queue can also grow with work that no client waits for. */
    for (size_t i = 0; i < model->tier_count; i++)
        if (harvest->backlogs[i].is_growing && !harvest->backlogs[i].queue)
            harvest_note(harvest,
                         "The backlog at '%s' is still growing when the run ends, so a longer run "
                         "would show a longer queue.",
                         model->tiers[i].name);
}

/* Of the gates that decide the variant's verdict, or of the others. */
static void note_gates(Harvest *harvest, const VariantRecord *record, bool are_deciding)
{
    for (size_t i = 0; i < record->gate_count; i++) {
        if ((record->gates[i].verdict == record->verdict) != are_deciding)
            continue;
        const Judgement judgement = judge_gate(harvest, i, TAIL_OF_95);
        note_gate(harvest, &harvest->variant->gates[i], &judgement);
    }
}

void gate_notes_add(Harvest *harvest, const VariantRecord *record)
{
    note_backlogs(harvest);
    if (harvest->overloads > 0)
        return;
    note_gates(harvest, record, true);
    const size_t first = harvest->notes->len;
    note_gates(harvest, record, false);
    harvest_mark_details(harvest, first);
}
